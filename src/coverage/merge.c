#include "coverage/merge.h"

#include "syntax/lines.h"

typedef struct {
    ToolId tool;
    uint64_t rank;
    FileCoverage file;
} Layer;

typedef Array(Layer) LayerList;

static size_t count_missing(PointList sum, PointList more) {
    size_t missing = 0;
    size_t at = 0;
    for (size_t i = 0; i < more.count; i++) {
        while (at < sum.count && point_compare(&sum.items[at], &more.items[i]) < 0) at++;
        missing += at == sum.count || point_compare(&sum.items[at], &more.items[i]) != 0;
    }
    return missing;
}

// The union, made in place from the end.
static void add_points(Arena *arena, PointList *sum, PointList more) {
    if (more.count == 0) return;
    size_t old = sum->count;
    sum->count += count_missing(*sum, more);
    if (!sum->items || sum->count > sum->capacity) {
        sum->capacity = sum->count + old / 2;
        sum->items = arena_grow(arena, sum->items, old * sizeof(CoveragePoint),
                                sum->capacity * sizeof(CoveragePoint));
    }
    for (size_t to = sum->count; more.count > 0;) {
        CoveragePoint point = array_last(&more);
        int order = old > 0 ? point_compare(&sum->items[old - 1], &point) : -1;
        if (order >= 0) point = sum->items[--old];
        if (order == 0) point.hits = hits_add(point.hits, array_last(&more).hits);
        if (order < 0 && point.name.len > 0) point.name = str_copy(arena, point.name);
        more.count -= order <= 0;
        sum->items[--to] = point;
    }
}

// The index of the first point on the line or after it.
static size_t line_start(PointList points, uint32_t line) {
    return count_before(points.items, points.count, sizeof(CoveragePoint), line);
}

// -1 for a line that is not counted.
static int64_t line_hits(const FileCoverage *file, uint32_t line) {
    PointList lines = file->points[POINT_LINE];
    size_t at = line_start(lines, line);
    return at < lines.count && lines.items[at].line == line ? (int64_t)lines.items[at].hits : -1;
}

static size_t count_missed(const FileCoverage *file, uint32_t line) {
    PointList branches = file->points[POINT_BRANCH];
    size_t count = 0;
    for (size_t i = line_start(branches, line); i < line_start(branches, line + 1); i++)
        count += branches.items[i].hits == 0;
    return count;
}

static int compare_points(const void *a, const void *b) {
    return point_compare(a, b);
}

// V8 lists a block only if its count differs from that of the code around it. So a block that `own`
// missed and `other` lacks has run there as often as its line, if `other` missed nothing on it. A
// block that starts at the end of a line, as the code after an early return does, goes by the next.
static uint32_t unlisted_hits(const FileCoverage *own, const FileCoverage *other,
                              CoveragePoint block) {
    if (array_search(other->points[POINT_BRANCH], &block, compare_points)) return 0;
    uint32_t line = block.line;
    if (count_missed(own, line) == 1 && line_hits(own, line) > 0 &&
        count_missed(own, line + 1) == 0 && line_hits(own, line + 1) == 0)
        line++;
    int64_t hits = line_hits(other, line);
    return hits > 0 && count_missed(other, line) == 0 ? (uint32_t)hits : 0;
}

static PointList branches_beside(Arena *out, const FileCoverage *own, const FileCoverage *other) {
    PointList branches = {0};
    array_append(out, &branches, own->points[POINT_BRANCH]);
    for (size_t i = 0; i < branches.count; i++) {
        CoveragePoint *block = &branches.items[i];
        if (block->hits == 0) block->hits = unlisted_hits(own, other, *block);
    }
    return branches;
}

static void add_file(Arena *arena, FileCoverage *sum, const FileCoverage *more) {
    ScopedArena scratch = {0};
    PointList branches = branches_beside(&scratch, more, sum);
    PointList known = branches_beside(&scratch, sum, more);
    sum->points[POINT_BRANCH].count = 0;
    add_points(arena, &sum->points[POINT_BRANCH], known);
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        add_points(arena, &sum->points[kind], kind == POINT_BRANCH ? branches : more->points[kind]);
    sum->is_stale |= more->is_stale;
}

void merger_add(Merger *merger, ToolId tool, uint64_t rank, const FileCoverage *file) {
    Arena *arena = merger->arena;
    LayerList *layers = map_add(arena, &merger->sources, file->path, sizeof(LayerList));
    Layer *layer = NULL;
    for (size_t i = 0; i < layers->count && !layer; i++) {
        const Layer *known = &layers->items[i];
        bool is_alike = known->tool == tool && known->file.is_stale == file->is_stale;
        if (known->file.version == file->version && (is_alike || file->version == VERSION_UNKNOWN))
            layer = &layers->items[i];
    }
    if (!layer) {
        Str path = layers->count > 0 ? layers->items[0].file.path : str_copy(arena, file->path);
        array_push(arena, layers, (Layer){tool, rank, {.path = path, .version = file->version}});
        layer = &array_last(layers);
    }
    // Two unknown versions may differ, so only one is kept.
    if (file->version == VERSION_UNKNOWN && rank < layer->rank) return;
    for (PointKind kind = 0; file->version == VERSION_UNKNOWN && kind < POINT_KIND_COUNT; kind++)
        layer->file.points[kind].count = 0;
    if (rank > layer->rank) layer->rank = rank;
    add_file(arena, &layer->file, file);
}

void merger_empty(Merger *merger, ToolId tool, const FileCoverage *file) {
    LayerList *layers = map_get(&merger->sources, file->path);
    for (size_t i = 0; layers && i < layers->count; i++) {
        FileCoverage *known = &layers->items[i].file;
        if (layers->items[i].tool == tool && known->version == file->version && !known->is_stale)
            memset(known->points, 0, sizeof(known->points));
    }
}

static size_t line_end(PointList points, size_t start, uint32_t line) {
    while (start < points.count && points.items[start].line == line) start++;
    return start;
}

// Tools disagree on columns, so points are paired on each line for which both have equally many.
static void add_where_alike(PointList sum, PointList other) {
    size_t from = 0;
    for (size_t start = 0, end = 0; start < sum.count; start = end) {
        uint32_t line = sum.items[start].line;
        end = line_end(sum, start, line);
        while (from < other.count && other.items[from].line < line) from++;
        if (line_end(other, from, line) - from != end - start) continue;
        for (size_t i = start; i < end; i++)
            sum.items[i].hits = hits_add(sum.items[i].hits, other.items[from + i - start].hits);
    }
}

// The other tool ran the line but cannot say which way, so a branch there may have run.
static void drop_unknown_branches(PointList *sum, PointList own, const FileCoverage *other) {
    PointList others = other->points[POINT_BRANCH];
    size_t kept = 0;
    for (size_t i = 0; i < sum->count; i++) {
        uint32_t line = sum->items[i].line;
        bool is_paired = line_start(others, line + 1) - line_start(others, line) ==
                         line_start(own, line + 1) - line_start(own, line);
        if (sum->items[i].hits > 0 || is_paired || line_hits(other, line) <= 0)
            sum->items[kept++] = sum->items[i];
    }
    sum->count = kept;
}

// Some tools count every line, even comments, and list only the branches that they came across.
static bool is_more_exact(PointList a, PointList b, PointKind kind) {
    if (a.count == 0 || b.count == 0) return a.count > 0;
    bool is_placed = array_last(&a).line > 0;
    if (is_placed != (array_last(&b).line > 0)) return is_placed;
    return kind == POINT_LINE ? a.count < b.count : a.count > b.count;
}

// One tool's points are the result's, so that nothing counts twice; the others only add hits.
static PointList blend(Arena *arena, LayerList tools, PointKind kind) {
    const Layer *best = &tools.items[0];
    for (size_t i = 1; i < tools.count; i++) {
        const Layer *next = &tools.items[i];
        if (is_more_exact(next->file.points[kind], best->file.points[kind], kind) ||
            (!is_more_exact(best->file.points[kind], next->file.points[kind], kind) &&
             next->tool < best->tool))
            best = next;
    }
    if (tools.count == 1) return best->file.points[kind];
    PointList sum = {0};
    add_points(arena, &sum, best->file.points[kind]);
    for (size_t i = 0; i < tools.count; i++) {
        if (&tools.items[i] != best) add_where_alike(sum, tools.items[i].file.points[kind]);
    }
    for (size_t i = 0; kind == POINT_BRANCH && i < tools.count; i++)
        drop_unknown_branches(&sum, best->file.points[kind], &tools.items[i].file);
    return sum;
}

static void add_to_its_tool(Arena *arena, LayerList *tools, const Layer *layer) {
    for (size_t i = 0; i < tools->count; i++) {
        if (tools->items[i].tool != layer->tool) continue;
        FileCoverage sum = {0};
        add_file(arena, &sum, &tools->items[i].file);
        add_file(arena, &sum, &layer->file);
        tools->items[i].file = sum;
        return;
    }
    array_push(arena, tools, *layer);
}

static bool belongs_with(const Layer *layer, const Layer *model, bool keeps_stale_apart) {
    return layer->file.version == model->file.version &&
           (!keeps_stale_apart || layer->file.is_stale == model->file.is_stale);
}

static FileCoverage combine(Arena *arena, LayerList layers, const Layer *model,
                            bool keeps_stale_apart) {
    FileCoverage sum = model->file;
    LayerList tools = {0};
    array_push(arena, &tools, *model);
    for (size_t i = 0; i < layers.count; i++) {
        const Layer *layer = &layers.items[i];
        if (layer == model || !belongs_with(layer, model, keeps_stale_apart)) continue;
        sum.is_stale |= layer->file.is_stale;
        add_to_its_tool(arena, &tools, layer);
    }
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++)
        sum.points[kind] = blend(arena, tools, kind);
    return sum;
}

Coverage merger_result(const Merger *merger) {
    Coverage coverage = {0};
    StrList paths = map_keys(merger->arena, &merger->sources);
    for (size_t i = 0; i < paths.count; i++) {
        const LayerList *layers = map_get(&merger->sources, paths.items[i]);
        const Layer *best = &layers->items[0];
        for (size_t j = 1; j < layers->count; j++) {
            if (layers->items[j].rank > best->rank) best = &layers->items[j];
        }
        array_push(merger->arena, &coverage, combine(merger->arena, *layers, best, false));
    }
    return coverage;
}

Coverage merger_layers(const Merger *merger, Str path) {
    Coverage result = {0};
    const LayerList *layers = map_get(&merger->sources, path);
    for (size_t i = 0; layers && i < layers->count; i++) {
        const Layer *layer = &layers->items[i];
        size_t first = 0;
        while (!belongs_with(&layers->items[first], layer, true)) first++;
        if (first == i)
            array_push(merger->arena, &result, combine(merger->arena, *layers, layer, true));
    }
    return result;
}
