#include "coverage/encoding.h"

#include "base/path.h"

enum { MORE_BYTES = 0x80, LONGEST_NUMBER = 10 };

void encode_number(StrBuf *out, uint64_t number) {
    for (; number >= MORE_BYTES; number >>= 7) strbuf_add_byte(out, (char)(number | MORE_BYTES));
    strbuf_add_byte(out, (char)number);
}

static void give_up(Decoder *in) {
    *in = (Decoder){.is_damaged = true};
}

uint64_t decode_number(Decoder *in) {
    uint64_t number = 0;
    for (size_t i = 0; i < in->rest.len && i < LONGEST_NUMBER; i++) {
        uint8_t byte = (uint8_t)in->rest.ptr[i];
        number |= (uint64_t)(byte & ~MORE_BYTES) << (7 * i);
        if (byte & MORE_BYTES) continue;
        in->rest = str_skip(in->rest, i + 1);
        return number;
    }
    give_up(in);
    return 0;
}

// Of things that take a byte each at least.
static size_t decode_length(Decoder *in) {
    uint64_t length = decode_number(in);
    if (length <= in->rest.len) return (size_t)length;
    give_up(in);
    return 0;
}

static void encode_text(StrBuf *out, Str text) {
    encode_number(out, text.len);
    strbuf_add(out, text);
}

static Str decode_text(Decoder *in) {
    size_t length = decode_length(in);
    Str text = str_slice(in->rest, 0, length);
    in->rest = str_skip(in->rest, length);
    return text;
}

static Str decode_path(Decoder *in) {
    Str path = decode_text(in);
    if (!path_is_absolute(path)) give_up(in);
    return path;
}

void encode_trace(StrBuf *out, const Trace *trace) {
    encode_text(out, trace->test_path);
    encode_number(out, trace->test_version);
    encode_number(out, trace->sources.count);
    for (size_t i = 0; i < trace->sources.count; i++) {
        encode_text(out, trace->sources.items[i].path);
        encode_number(out, trace->sources.items[i].version);
        encode_number(out, trace->sources.items[i].ran_functions);
    }
    encode_number(out, (uint64_t)trace->started_at);
    encode_number(out, trace->has_passed);
}

Trace decode_trace(Arena *out, Decoder *in) {
    Trace trace = {.test_path = decode_text(in)};
    trace.test_version = decode_number(in);
    for (size_t left = decode_length(in); left > 0 && !in->is_damaged; left--) {
        TracedSource source = {.path = decode_path(in)};
        source.version = decode_number(in);
        source.ran_functions = decode_number(in) != 0;
        array_push(out, &trace.sources, source);
    }
    trace.started_at = (int64_t)decode_number(in);
    trace.has_passed = decode_number(in) != 0;
    return trace;
}

static void encode_points(StrBuf *out, PointList points, PointKind kind) {
    encode_number(out, points.count);
    for (size_t i = 0; i < points.count; i++) {
        CoveragePoint point = points.items[i];
        encode_number(out, point.line - (i > 0 ? points.items[i - 1].line : 0));
        encode_number(out, point.hits);
        if (kind == POINT_LINE) continue;
        encode_number(out, point.column);
        encode_number(out, point.arm);
        if (kind == POINT_FUNCTION) encode_text(out, point.name);
    }
}

static PointList decode_points(Arena *out, Decoder *in, PointKind kind) {
    PointList points = {.capacity = decode_length(in)};
    points.items = arena_new_array(out, CoveragePoint, points.capacity);
    for (uint32_t line = 0; points.count < points.capacity && !in->is_damaged; points.count++) {
        CoveragePoint *point = &points.items[points.count];
        line += (uint32_t)decode_number(in);
        point->line = line;
        point->hits = (uint32_t)decode_number(in);
        if (kind != POINT_LINE) {
            point->column = (uint32_t)decode_number(in);
            point->arm = (uint32_t)decode_number(in);
        }
        if (kind == POINT_FUNCTION) point->name = decode_text(in);
        if (points.count > 0 && point_compare(point - 1, point) >= 0) give_up(in);
    }
    return points;
}

void encode_counts(StrBuf *out, ToolId tool, const FileCoverage *file) {
    encode_text(out, file->path);
    encode_number(out, file->version);
    encode_number(out, tool);
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        encode_points(out, file->points[kind], kind);
}

bool decode_counts(Arena *out, Decoder *in, ToolId *tool, FileCoverage *file) {
    if (in->rest.len == 0) return false;
    *file = (FileCoverage){.path = decode_path(in)};
    file->version = decode_number(in);
    *tool = decode_number(in);
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        file->points[kind] = decode_points(out, in, kind);
    return !in->is_damaged;
}

Str seal(Arena *out, Str bytes) {
    StrBuf sealed = {.arena = out};
    encode_number(&sealed, str_hash(bytes));
    strbuf_add(&sealed, bytes);
    return strbuf_str(&sealed);
}

Decoder unseal(Str sealed) {
    Decoder in = {.rest = sealed};
    uint64_t checksum = decode_number(&in);
    if (in.rest.len == 0 || checksum != str_hash(in.rest)) give_up(&in);
    return in;
}
