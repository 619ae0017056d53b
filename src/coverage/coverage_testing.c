#include "coverage/coverage_testing.h"

#include "coverage/merge.h"

static void on_file(void *merger, FileCoverage *file) {
    file->version = 1;
    merger_add(merger, 0, 0, file);
}

ReadReport report_from_text(Arena *out, ReportReader read, Str text) {
    Merger merger = {.arena = out};
    Error error = read(out, text, (ReportSink){&merger, on_file});
    return (ReadReport){merger_result(&merger), error};
}

FileCoverage file_from_lcov(Arena *out, TextVersion version, const char *record) {
    Str words = str_format(out, "SF:/a.js %s end_of_record", record);
    Str text = str_replace(out, words, S(" "), S("\n"));
    FileCoverage file = report_from_text(out, lcov_read, text).coverage.items[0];
    file.version = version;
    return file;
}

Str describe_points(Arena *out, const FileCoverage *file) {
    StrList words = {0};
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++) {
        if (kind > 0) array_push(out, &words, S("|"));
        for (size_t i = 0; i < file->points[kind].count; i++) {
            CoveragePoint point = file->points[kind].items[i];
            array_push(out, &words,
                       str_format(out, "%.*s%u:%u", STR_ARG(point.name), point.line, point.hits));
        }
    }
    return str_join(out, words, S(" "));
}
