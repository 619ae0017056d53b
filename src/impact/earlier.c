// What the changed modules said before the change. What an edit has taken out can matter to tests
// that never imported the module.
#include "base/path.h"
#include "impact/graph.h"

static void read_all(Graph *graph) {
    Arena *arena = graph->packages.disk->arena;
    ChangeList scripts = {0};
    StrList paths = {0};
    for (size_t i = 0; i < graph->changes.count; i++) {
        Change *change = graph->changes.items[i];
        if (!extension_is_script(path_extension(change->file->name))) continue;
        if (graph->memory)
            change->earlier = impact_memory_earlier(graph->memory, change->file->path);
        array_push(arena, &scripts, change);
        array_push(arena, &paths, change->file->path);
    }
    if (!graph->history.read || !paths.count) return;
    ScopedArena scratch = {0};
    Map texts = graph->history.read(graph->history.context, &scratch, paths);
    for (size_t i = 0; i < paths.count; i++) {
        const StrBuf *text = map_get(&texts, paths.items[i]);
        if (!text) continue;
        References found = references_scan(&scratch, paths.items[i], strbuf_str(text));
        scripts.items[i]->earlier = references_copy(arena, &found);
    }
}

const References *graph_earlier_references(Graph *graph, const Entry *file) {
    if (!file->change) return NULL;
    if (!graph->has_read_history) read_all(graph);
    graph->has_read_history = true;
    return file->change->earlier;
}
