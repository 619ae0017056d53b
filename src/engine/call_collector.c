#include "engine/call_collector.h"

#include "base/path.h"
#include "recording/present.h"
#include "tree/test_index.h"

static const Map *nodes_by_id(CallCollector *collector, const TestFile *file) {
    Map *by_id = map_add(collector->arena, &collector->indexes, file->path, sizeof(Map));
    if (by_id->count > 0) return by_id;
    TestList nodes = test_file_nodes(collector->arena, file);
    for (size_t i = 0; i < nodes.count; i++)
        map_put(collector->arena, by_id, nodes.items[i]->id, nodes.items[i]);
    return by_id;
}

// NULL unless exactly one of the nodes can have declared it.
static const TestNode *sole_origin(TestList nodes, Str title, uint32_t line) {
    const TestNode *found = NULL;
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!line || !node_spans_line(node, line) || !test_title_fits(node, title)) continue;
        if (found) return NULL;
        found = node;
    }
    return found;
}

// A title that only a run shows may differ in the next one, so a listed node stands for its test.
// A node with a fixed title that may be in a loop cannot, because its id means the first turn.
static Str listed_id(CallCollector *collector, const TestFile *file, const Event *event) {
    const TestNode *listed = map_get(nodes_by_id(collector, file), event->id);
    if (listed) return listed->id;
    TestList nodes = file->tests;
    for (size_t i = 0; i < event->titles.count; i++) {
        const TestNode *node = sole_origin(nodes, event->titles.items[i], event->line);
        bool is_last = i + 1 == event->titles.count;
        if (!node || (!node->is_dynamic && (is_last || node->is_conditional))) break;
        listed = node;
        nodes = node->children;
    }
    return listed ? listed->id : S("");
}

ReportedCalls calls_with_real_paths(CallCollector *collector, Arena *out, ReportedCalls reported) {
    ReportedCalls calls = {.overlaps = reported.overlaps};
    for (size_t i = 0; i < reported.sources.count; i++) {
        CalledSource source = reported.sources.items[i];
        Str *real = map_add(collector->arena, &collector->real_paths, source.path, sizeof(Str));
        if (!real->len)
            *real = collector->host->real_path(collector->host, collector->arena, source.path);
        source.path = *real;
        if (real->len) array_push(out, &calls.sources, source);
    }
    return calls;
}

void call_collector_add(CallCollector *collector, const TestFile *file, const Event *event) {
    CallLog *log = map_add(collector->arena, &collector->logs, file->path, sizeof(CallLog));
    log->arena = collector->arena;
    ScopedArena scratch = {0};
    ReportedCalls calls = calls_with_real_paths(collector, &scratch, *event->calls);
    Caller caller = {str_hash(event->id), listed_id(collector, file, event),
                     event->calls->are_unknown};
    call_log_add(log, event->id.len ? &caller : NULL, &calls);
}

static void add_inputs(CallCollector *collector, Map *inputs, Str root, const Usage *usage) {
    static const UseKind kinds[] = {USE_MODULE, USE_READ, USE_PROBED, USE_ABSENT, USE_LISTED};
    const Host *host = collector->host;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        StrList paths = usage->names[kinds[i]];
        for (size_t j = 0; j < paths.count; j++) {
            Str path = paths.items[j];
            if (!path_is_inside(path, root) || path_is_installed(path) || map_get(inputs, path) ||
                (kinds[i] != USE_LISTED && host->kind_of(host, path) == FILE_FOLDER))
                continue;
            map_add_key(collector->arena, inputs, str_copy(collector->arena, path));
        }
    }
}

void call_collector_add_usage(CallCollector *collector, Str root, const ProcessUsage *usage) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < usage->files.count; i++) {
        const FileUsage *file = usage->files.items[i];
        Map *inputs = map_add(collector->arena, &collector->inputs, file->path, sizeof(Map));
        UsageList parts = usage_with_parts(&scratch, usage, &file->usage);
        for (size_t j = 0; j < parts.count; j++)
            add_inputs(collector, inputs, root, parts.items[j]);
    }
}
