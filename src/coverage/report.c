#include "coverage/report.h"

bool report_add_point(Arena *out, FileCoverage *file, PointKind kind, CoveragePoint point) {
    PointList *points = &file->points[kind];
    if (points->count == MOST_POINTS_IN_A_FILE) return false;
    if (kind == POINT_LINE && point.line == 0) return true;
    point.arm = (uint32_t)points->count;
    array_push(out, points, point);
    return true;
}

static int compare_points(const void *a, const void *b) {
    return point_compare(a, b);
}

static void sort_and_number(PointList *points, PointKind kind) {
    array_sort(*points, compare_points);
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        CoveragePoint point = points->items[i];
        CoveragePoint *last = kept > 0 ? &points->items[kept - 1] : NULL;
        bool is_same_place = last && last->line == point.line && last->column == point.column;
        point.arm = is_same_place ? last->arm + 1 : 0;
        if (!is_same_place || kind != POINT_LINE)
            points->items[kept++] = point;
        else if (point.hits > last->hits)
            last->hits = point.hits;
    }
    points->count = kept;
}

void report_end_file(FileCoverage *file, ReportSink sink) {
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        sort_and_number(&file->points[kind], kind);
    if (file->path.len > 0) sink.on_file(sink.context, file);
}

Error report_too_large(void) {
    return (Error){.code = ERROR_TOO_LARGE,
                   .message = S("it holds too much about one file; leave generated files out of "
                                "coverage")};
}
