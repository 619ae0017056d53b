#include "base/display.h"
#include "base/map.h"
#include "base/path.h"
#include "coverage/report.h"

// Readers find a function by its name, so no two may share one.
static Str unique_name(Arena *scratch, Map *taken, const CoveragePoint *function, size_t index) {
    StrBuf name = {.arena = scratch};
    Str own = function->name.len > 0 ? function->name : S("(anonymous)");
    display_add(&name, str_replace(scratch, own, S(","), S("_")));
    while (map_get(taken, strbuf_str(&name))) strbuf_format(&name, "_%zu", index);
    map_add_key(scratch, taken, strbuf_str(&name));
    return strbuf_str(&name);
}

static void write_functions(StrBuf *text, Arena *scratch, PointList functions) {
    Map taken = {0};
    StrBuf counts = {.arena = scratch};
    for (size_t i = 0; i < functions.count; i++) {
        CoveragePoint *function = &functions.items[i];
        if (function->line == 0) continue;
        Str name = unique_name(scratch, &taken, function, i);
        strbuf_format(text, "FN:%u,%.*s\n", function->line, STR_ARG(name));
        strbuf_format(&counts, "FNDA:%u,%.*s\n", function->hits, STR_ARG(name));
    }
    strbuf_add(text, strbuf_str(&counts));
}

static void write_branches(StrBuf *text, PointList branches) {
    size_t block = 0;
    for (size_t i = 0; i < branches.count; i++) {
        CoveragePoint branch = branches.items[i];
        block += i > 0 && branch.arm == 0;
        if (branch.line > 0)
            strbuf_format(text, "BRDA:%u,%zu,%u,%u\n", branch.line, block, branch.arm, branch.hits);
    }
}

static void write_share(StrBuf *text, const char *tag, Share share) {
    strbuf_format(text, "%sF:%zu\n%sH:%zu\n", tag, share.total, tag, share.covered);
}

static void write_record(StrBuf *text, Arena *scratch, const FileCoverage *file, Str base) {
    CoverageTotals totals = file_coverage_totals(file);
    strbuf_add(text, S("TN:\nSF:"));
    display_add(text, path_relative(scratch, base, file->path));
    strbuf_add_byte(text, '\n');
    write_functions(text, scratch, file->points[POINT_FUNCTION]);
    write_share(text, "FN", totals.of[POINT_FUNCTION]);
    PointList lines = file->points[POINT_LINE];
    for (size_t i = 0; i < lines.count; i++)
        strbuf_format(text, "DA:%u,%u\n", lines.items[i].line, lines.items[i].hits);
    write_share(text, "L", totals.of[POINT_LINE]);
    write_branches(text, file->points[POINT_BRANCH]);
    write_share(text, "BR", totals.of[POINT_BRANCH]);
    strbuf_add(text, S("end_of_record\n"));
}

Str lcov_write(Arena *out, Coverage coverage, Str base) {
    StrBuf text = {.arena = out};
    ScopedArena scratch = {0};
    for (size_t i = 0; i < coverage.count; i++) {
        write_record(&text, &scratch, &coverage.items[i], base);
        arena_reset(&scratch);
    }
    return strbuf_str(&text);
}
