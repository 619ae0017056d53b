// Whatever the readers take can be merged and written, and reads back with the same totals.
#include "coverage/merge.h"
#include "coverage/report.h"
#include "targets.h"

#include <assert.h>

static void merge(void *merger, FileCoverage *file) {
    file->path = file->path.len % 2 ? S("/w/a.js") : S("/w/b.js");
    merger_add(merger, file->points[POINT_LINE].count % 2, 0, file);
}

static void add_totals(void *context, FileCoverage *file) {
    CoverageTotals *sum = context;
    CoverageTotals totals = file_coverage_totals(file);
    for (size_t kind = 0; kind < POINT_KIND_COUNT; kind++) {
        sum->of[kind].covered += totals.of[kind].covered;
        sum->of[kind].total += totals.of[kind].total;
    }
}

bool fuzz_coverage(Arena *arena, Str input) {
    Merger merger = {.arena = arena};
    (void)(str_starts_with(input, S("{")) ? istanbul_read
                                          : lcov_read)(arena, input, (ReportSink){&merger, merge});
    Coverage coverage = merger_result(&merger);
    CoverageTotals written = coverage_totals(coverage);
    CoverageTotals read = {0};
    Str text = lcov_write(arena, coverage, S("/w"));
    Error error = lcov_read(arena, text, (ReportSink){&read, add_totals});
    // A short record may not stand for very many points without a place.
    if (error.code == ERROR_TOO_LARGE) return true;
    assert(!error.code);
    for (size_t kind = 0; kind < POINT_KIND_COUNT; kind++) {
        assert(read.of[kind].covered == written.of[kind].covered);
        assert(read.of[kind].total == written.of[kind].total);
    }
    return true;
}
