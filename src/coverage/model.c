#include "coverage/model.h"

TextVersion text_version(Str text) {
    uint64_t version = str_ends_with(text, S("\n")) ? 2 : 1;
    while (text.len > 0) {
        Str line = str_cut(&text, '\n');
        line.len -= str_ends_with(line, S("\r"));
        version = hash_combine(version, str_hash(line));
    }
    return version == VERSION_UNKNOWN ? 1 : version;
}

bool text_hides_code(Str text) {
    static const char *const comments[] = {
        "istanbul ignore",  "c8 ignore",       "v8 ignore", "coverage ignore",
        "coverage disable", "coverage-ignore", NULL};
    return str_contains_any(text, comments);
}

CoverageTotals file_coverage_totals(const FileCoverage *file) {
    CoverageTotals totals = {0};
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++) {
        PointList points = file->points[kind];
        totals.of[kind].total = points.count;
        for (size_t i = 0; i < points.count; i++)
            totals.of[kind].covered += points.items[i].hits > 0;
    }
    return totals;
}

CoverageTotals coverage_totals(Coverage coverage) {
    CoverageTotals sum = {0};
    for (size_t i = 0; i < coverage.count; i++) {
        CoverageTotals totals = file_coverage_totals(&coverage.items[i]);
        for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++) {
            sum.of[kind].covered += totals.of[kind].covered;
            sum.of[kind].total += totals.of[kind].total;
        }
    }
    return sum;
}

double share_percent(Share share) {
    uint64_t hundredths = share.total ? (uint64_t)share.covered * 10000 / share.total : 10000;
    return (double)hundredths / 100;
}

const FileCoverage *coverage_find(Coverage coverage, Str path) {
    return array_search(coverage, &path, str_compare_keys);
}

int point_compare(const CoveragePoint *a, const CoveragePoint *b) {
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    if (a->column != b->column) return a->column < b->column ? -1 : 1;
    return (a->arm > b->arm) - (a->arm < b->arm);
}

uint32_t hits_add(uint32_t a, uint32_t b) {
    return a > UINT32_MAX - b ? UINT32_MAX : a + b;
}
