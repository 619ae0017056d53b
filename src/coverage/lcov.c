// Reads LCOV's trace files. Lines of a kind that is not known are passed over.
#include "base/map.h"
#include "coverage/report.h"

// Counts name their function, and functions can share a name: they then take counts in turn.
typedef struct {
    Array(size_t) functions;
    size_t counted;
} SameName;

typedef struct {
    Arena *arena;
    FileCoverage file;
    Map names;
    Share stated[POINT_KIND_COUNT];
    size_t size; // of the text so far
} Record;

// Anything else, such as the `-` of a branch that was never reached, is 0.
static uint32_t number_of(Str text) {
    uint64_t number = 0;
    for (size_t i = 0; i < text.len && ascii_is_digit(text.ptr[i]) && number < UINT32_MAX; i++)
        number = number * 10 + (uint64_t)(text.ptr[i] - '0');
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static bool read_function(Record *record, Str fields) {
    CoveragePoint point = {.line = number_of(str_cut(&fields, ','))};
    bool has_end_line =
        fields.len > 0 && ascii_is_digit(fields.ptr[0]) && str_contains(fields, S(","));
    if (has_end_line) (void)str_cut(&fields, ',');
    point.name = fields;
    SameName *same_name = map_add(record->arena, &record->names, point.name, sizeof(SameName));
    array_push(record->arena, &same_name->functions, record->file.points[POINT_FUNCTION].count);
    return report_add_point(record->arena, &record->file, POINT_FUNCTION, point);
}

static void count_function(Record *record, Str fields) {
    uint32_t hits = number_of(str_cut(&fields, ','));
    SameName *same_name = map_get(&record->names, fields);
    if (!same_name) return;
    size_t turn = same_name->counted++ % same_name->functions.count;
    CoveragePoint *point =
        &record->file.points[POINT_FUNCTION].items[same_name->functions.items[turn]];
    point->hits = hits_add(point->hits, hits);
}

static bool read_count(Record *record, PointKind kind, Str fields) {
    CoveragePoint point = {.line = number_of(str_cut(&fields, ','))};
    size_t comma = kind == POINT_BRANCH ? str_find_last(fields, ',') : STR_NOT_FOUND;
    point.hits = number_of(comma == STR_NOT_FOUND ? fields : str_skip(fields, comma + 1));
    return report_add_point(record->arena, &record->file, kind, point);
}

static bool read_line(Record *record, Str tag, Str fields) {
    if (str_is(tag, "DA")) return read_count(record, POINT_LINE, fields);
    if (str_is(tag, "BRDA")) return read_count(record, POINT_BRANCH, fields);
    if (str_is(tag, "FN")) return read_function(record, fields);
    if (str_is(tag, "FNDA")) count_function(record, fields);
    if (str_is(tag, "FNF")) record->stated[POINT_FUNCTION].total = number_of(fields);
    if (str_is(tag, "FNH")) record->stated[POINT_FUNCTION].covered = number_of(fields);
    if (str_is(tag, "BRF")) record->stated[POINT_BRANCH].total = number_of(fields);
    if (str_is(tag, "BRH")) record->stated[POINT_BRANCH].covered = number_of(fields);
    return true;
}

// Some tools only say how many functions there are, and how many ran. A few bytes must not stand
// for much memory, so the number is held to what a source with this record could have.
static bool add_unplaced(Record *record, PointKind kind) {
    enum { MOST_FOR_EACH_BYTE = 16 };
    Share stated = record->stated[kind];
    Share placed = file_coverage_totals(&record->file).of[kind];
    if (stated.total > record->size * MOST_FOR_EACH_BYTE) return false;
    for (size_t i = 0; placed.total + i < stated.total; i++) {
        CoveragePoint point = {.hits = placed.covered + i < stated.covered};
        if (!report_add_point(record->arena, &record->file, kind, point)) return false;
    }
    return true;
}

// `text` starts after the record's SF line, and is left after its end.
static Error read_record(Record *record, Str *text, ReportSink sink) {
    while (text->len > 0) {
        Str fields = str_trim(str_cut(text, '\n'));
        record->size += fields.len;
        Str tag = str_cut(&fields, ':');
        if (str_is(tag, "SF")) break;
        if (!read_line(record, tag, fields)) return report_too_large();
        if (!str_is(tag, "end_of_record")) continue;
        if (!add_unplaced(record, POINT_BRANCH) || !add_unplaced(record, POINT_FUNCTION))
            return report_too_large();
        report_end_file(&record->file, sink);
        return (Error){0};
    }
    return (Error){.code = ERROR_SYNTAX,
                   .message = S("it is cut short: an LCOV record has no end_of_record")};
}

Error lcov_read(Arena *out, Str text, ReportSink sink) {
    (void)out;
    ScopedArena scratch = {0};
    Error error = {0};
    for (; text.len > 0 && !error.code; arena_reset(&scratch)) {
        Str line = str_cut(&text, '\n');
        line.len -= str_ends_with(line, S("\r"));
        if (str_starts_with(line, S("SF:"))) {
            Record record = {.arena = &scratch, .file.path = str_skip(line, 3)};
            error = read_record(&record, &text, sink);
        } else if (str_trim(line).len > 0 && line.ptr[0] != '#' && !str_contains(line, S(":"))) {
            error = (Error){.code = ERROR_SYNTAX, .message = S("it is not LCOV")};
        }
    }
    return error;
}
