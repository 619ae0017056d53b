#include "coverage/marks.h"

#include "base/diff.h"

// What the layers say about a line.
enum { FRESH_HIT = 1, STALE_HIT = 2, FRESH_COUNTED = 4, STALE_COUNTED = 8, ONCE_COUNTED = 16 };

// Indexes of lines in the present text.
typedef struct {
    size_t start;
    size_t end;
} Lines;

typedef Array(Lines) LineMap;

static Str with_plain_line_ends(Arena *out, Str text) {
    StrBuf plain = {.arena = out};
    while (text.len > 0) {
        Str line = str_cut(&text, '\n');
        strbuf_add(&plain, str_slice(line, 0, line.len - str_ends_with(line, S("\r"))));
        strbuf_add_byte(&plain, '\n');
    }
    return strbuf_str(&plain);
}

// Where each old line has gone. The lines of a changed block are paired in order, and its last
// old line takes the new ones that are left.
static LineMap map_lines(Arena *out, Str before, Str after) {
    DiffLineList diff =
        diff_lines(out, with_plain_line_ends(out, before), with_plain_line_ends(out, after));
    LineMap map = {0};
    size_t unpaired = 0;
    size_t line = 0;
    for (size_t i = 0; i < diff.count; i++) {
        DiffKind kind = diff.items[i].kind;
        if (kind != DIFF_ADDED) array_push(out, &map, (Lines){line, line + (kind == DIFF_SAME)});
        if (kind == DIFF_REMOVED) {
            unpaired++;
            continue;
        }
        if (kind == DIFF_SAME) unpaired = 0;
        if (unpaired > 1)
            map.items[map.count - unpaired--] = (Lines){line, line + 1};
        else if (unpaired == 1 && array_last(&map).start == array_last(&map).end)
            array_last(&map) = (Lines){line, line + 1};
        else if (unpaired == 1)
            array_last(&map).end++;
        line++;
    }
    return map;
}

typedef struct {
    const CoverageStore *store;
    Str text;
    TextVersion version;
    uint8_t *facts;
    size_t line_count;
} Marker;

static void add_layer(Marker *marker, const FileCoverage *layer) {
    ScopedArena scratch = {0};
    bool is_present = layer->version == marker->version;
    Str before =
        is_present ? (Str){0} : coverage_store_text(&scratch, marker->store, layer->version);
    LineMap map = before.ptr ? map_lines(&scratch, before, marker->text) : (LineMap){0};
    bool is_fresh = is_present && !layer->is_stale;
    uint8_t counted = is_present ? STALE_COUNTED : ONCE_COUNTED;
    if (is_fresh) counted = FRESH_COUNTED;
    uint8_t hit = is_fresh ? FRESH_HIT : STALE_HIT;
    PointList points = layer->points[POINT_LINE];
    for (size_t i = 0; i < points.count; i++) {
        size_t index = (size_t)points.items[i].line - 1;
        Lines lines = index < map.count ? map.items[index] : (Lines){index, index + 1};
        for (size_t at = lines.start; at < lines.end && at < marker->line_count; at++)
            marker->facts[at] |= counted | (points.items[i].hits > 0 ? hit : 0);
    }
}

// A line is not called uncovered while a test that has not run again may still cover it.
static Mark mark_of(uint8_t facts, bool is_measured) {
    if (facts & FRESH_HIT) return MARK_COVERED;
    if (facts & FRESH_COUNTED) return facts & STALE_HIT ? MARK_STALE : MARK_UNCOVERED;
    return facts & (is_measured ? STALE_COUNTED : ONCE_COUNTED) ? MARK_STALE : MARK_NONE;
}

MarkList coverage_marks(Arena *out, const CoverageStore *store, Coverage layers, Str text) {
    Marker marker = {.store = store, .text = text, .version = text_version(text), .line_count = 1};
    for (size_t i = 0; i + 1 < text.len; i++) marker.line_count += text.ptr[i] == '\n';
    marker.facts = arena_new_array(out, uint8_t, marker.line_count);
    bool is_measured = false;
    for (size_t i = 0; i < layers.count; i++) {
        add_layer(&marker, &layers.items[i]);
        is_measured |= layers.items[i].version == marker.version;
    }
    MarkList marks = {0};
    for (size_t i = 0; i < marker.line_count; i++)
        array_push(out, &marks, mark_of(marker.facts[i], is_measured));
    return marks;
}
