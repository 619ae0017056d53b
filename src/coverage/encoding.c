#include "coverage/encoding.h"

#include "base/path.h"

static Str decode_path(Unpacker *in) {
    Str path = unpack_text(in);
    if (!path_is_absolute(path)) unpack_fail(in);
    return path;
}

static void encode_sources(StrBuf *out, TracedSourceList sources) {
    pack_number(out, sources.count);
    for (size_t i = 0; i < sources.count; i++) {
        pack_text(out, sources.items[i].path);
        pack_number(out, sources.items[i].version);
        pack_number(out, sources.items[i].ran_functions);
    }
}

static TracedSourceList decode_sources(Arena *out, Unpacker *in) {
    TracedSourceList sources = {0};
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        TracedSource source = {.path = decode_path(in)};
        source.version = unpack_number(in);
        source.ran_functions = unpack_number(in) != 0;
        array_push(out, &sources, source);
    }
    return sources;
}

void encode_trace(StrBuf *out, const Trace *trace) {
    pack_text(out, trace->test_path);
    pack_number(out, trace->test_version);
    encode_sources(out, trace->sources);
    encode_sources(out, trace->helpers);
}

Trace decode_trace(Arena *out, Unpacker *in) {
    Trace trace = {.test_path = unpack_text(in)};
    trace.test_version = unpack_number(in);
    trace.sources = decode_sources(out, in);
    trace.helpers = decode_sources(out, in);
    return trace;
}

static void encode_points(StrBuf *out, PointList points, PointKind kind) {
    pack_number(out, points.count);
    for (size_t i = 0; i < points.count; i++) {
        CoveragePoint point = points.items[i];
        pack_number(out, point.line - (i > 0 ? points.items[i - 1].line : 0));
        pack_number(out, point.hits);
        if (kind == POINT_LINE) continue;
        pack_number(out, point.column);
        pack_number(out, point.arm);
        if (kind == POINT_FUNCTION) pack_text(out, point.name);
    }
}

static PointList decode_points(Arena *out, Unpacker *in, PointKind kind) {
    PointList points = {.capacity = unpack_count(in)};
    points.items = arena_new_array(out, CoveragePoint, points.capacity);
    for (uint32_t line = 0; points.count < points.capacity && !in->has_failed; points.count++) {
        CoveragePoint *point = &points.items[points.count];
        line += (uint32_t)unpack_number(in);
        point->line = line;
        point->hits = (uint32_t)unpack_number(in);
        if (kind != POINT_LINE) {
            point->column = (uint32_t)unpack_number(in);
            point->arm = (uint32_t)unpack_number(in);
        }
        if (kind == POINT_FUNCTION) point->name = unpack_text(in);
        if (points.count > 0 && point_compare(point - 1, point) >= 0) unpack_fail(in);
    }
    return points;
}

void encode_counts(StrBuf *out, ToolId tool, const FileCoverage *file) {
    pack_text(out, file->path);
    pack_number(out, file->version);
    pack_number(out, tool);
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        encode_points(out, file->points[kind], kind);
}

bool decode_counts(Arena *out, Unpacker *in, ToolId *tool, FileCoverage *file) {
    if (in->rest.len == 0) return false;
    *file = (FileCoverage){.path = decode_path(in)};
    file->version = unpack_number(in);
    *tool = unpack_number(in);
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        file->points[kind] = decode_points(out, in, kind);
    return !in->has_failed;
}

static Str digest_key(Arena *out, ToolId tool, Str path) {
    return str_concat(out, (Str){(const char *)&tool, sizeof(tool)}, path);
}

void count_digests_add(CountDigests *digests, Str test_path, Str counts) {
    ScopedArena scratch = {0};
    Unpacker in = {.rest = counts};
    ToolId tool;
    for (FileCoverage file; decode_counts(&scratch, &in, &tool, &file); counts = in.rest) {
        uint64_t *sum = map_add(digests->arena, &digests->sums,
                                digest_key(&scratch, tool, file.path), sizeof(uint64_t));
        *sum += hash_combine(str_hash(test_path),
                             str_hash(str_slice(counts, 0, counts.len - in.rest.len)));
    }
}

uint64_t count_digests_of(const CountDigests *digests, ToolId tool, Str path) {
    ScopedArena scratch = {0};
    const uint64_t *sum = map_get(&digests->sums, digest_key(&scratch, tool, path));
    return sum ? *sum : 0;
}
