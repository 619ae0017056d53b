// Istanbul's JSON is one object with a member for each file. A parsed document is many times the
// size of its text, so the members are cut out and parsed one at a time.
#include "base/json.h"
#include "base/map.h"
#include "coverage/report.h"

enum { LARGEST_MEMBER = 32 << 20 };

// The offset of the comma or brace that ends the member; the text's length if there is none.
static size_t member_end(Str text) {
    size_t depth = 0;
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == '"') {
            for (at++; at < text.len && text.ptr[at] != '"'; at++) at += text.ptr[at] == '\\';
        } else if (byte == '{' || byte == '[') {
            depth++;
        } else if (byte == '}' || byte == ']' || byte == ',') {
            if (depth == 0) return at;
            depth -= byte != ',';
        }
    }
    return text.len;
}

// Negative counts do occur, where a source map has misled the tool.
static uint32_t count_of(const Json *value) {
    double number = json_number(value, 0);
    if (number >= UINT32_MAX) return UINT32_MAX;
    return number > 0 ? (uint32_t)number : 0;
}

static CoveragePoint point_at(const Json *range) {
    const Json *start = json_get(range, "start");
    return (CoveragePoint){.line = count_of(json_get(start, "line")),
                           .column = count_of(json_get(start, "column"))};
}

static CoveragePoint place_of(const Json *entry, PointKind kind) {
    if (kind == POINT_LINE) return (CoveragePoint){.line = point_at(entry).line};
    CoveragePoint point = point_at(json_get(entry, "decl"));
    if (point.line == 0) point = point_at(json_get(entry, "loc"));
    if (point.line == 0) point.line = count_of(json_get(entry, "line"));
    if (kind == POINT_FUNCTION) point.name = json_string(json_get(entry, "name"));
    return point;
}

static bool read_points(Arena *arena, FileCoverage *file, PointKind kind, const Json *data) {
    static const char *const keys[][2] = {[POINT_LINE] = {"statementMap", "s"},
                                          [POINT_BRANCH] = {"branchMap", "b"},
                                          [POINT_FUNCTION] = {"fnMap", "f"}};
    const Json *places = json_get(data, keys[kind][0]);
    const Json *counts = json_get(data, keys[kind][1]);
    if (!places || !counts) return true;
    Map by_key = {0};
    for (size_t i = 0; i < places->count; i++)
        map_put(arena, &by_key, places->items[i].key, &places->items[i]);
    for (size_t i = 0; i < counts->count; i++) {
        const Json *count = &counts->items[i];
        CoveragePoint point = place_of(map_get(&by_key, count->key), kind);
        for (size_t arm = 0; arm < (kind == POINT_BRANCH ? count->count : 1); arm++) {
            point.hits = count_of(kind == POINT_BRANCH ? &count->items[arm] : count);
            if (!report_add_point(arena, file, kind, point)) return false;
        }
    }
    return true;
}

static Error not_istanbul(Arena *out, Str reason) {
    return (Error){.code = ERROR_SYNTAX,
                   .message = str_concat(out, S("it is not Istanbul's JSON: "), reason)};
}

static Error read_member(Arena *out, Arena *scratch, Str member, ReportSink sink) {
    if (member.len > LARGEST_MEMBER) return report_too_large();
    StrBuf object = {.arena = scratch};
    strbuf_add_byte(&object, '{');
    strbuf_add(&object, member);
    strbuf_add_byte(&object, '}');
    JsonResult parsed = json_parse(scratch, strbuf_str(&object), JSON_STRICT);
    if (!parsed.root) return not_istanbul(out, parsed.error.message);
    if (parsed.root->count == 0) return (Error){0};
    const Json *entry = &parsed.root->items[0];
    const Json *data = json_get(entry, "data") ? json_get(entry, "data") : entry;
    if (!json_get(data, "statementMap")) return not_istanbul(out, S("a file has no statementMap"));
    FileCoverage file = {.path = json_string(json_get(data, "path"))};
    if (file.path.len == 0) file.path = entry->key;
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++) {
        if (!read_points(scratch, &file, kind, data)) return report_too_large();
    }
    report_end_file(&file, sink);
    return (Error){0};
}

Error istanbul_read(Arena *out, Str text, ReportSink sink) {
    text = str_trim(text);
    if (!str_starts_with(text, S("{"))) return not_istanbul(out, S("it is not an object"));
    ScopedArena scratch = {0};
    Error error;
    do {
        text = str_skip(text, 1);
        size_t end = member_end(text);
        error = end == text.len ? not_istanbul(out, S("it is cut short"))
                                : read_member(out, &scratch, str_slice(text, 0, end), sink);
        arena_reset(&scratch);
        text = str_skip(text, end);
    } while (!error.code && str_starts_with(text, S(",")));
    if (error.code || str_is(text, "}")) return error;
    return not_istanbul(out, S("something follows the object"));
}
