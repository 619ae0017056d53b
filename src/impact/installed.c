// Reads installed packages, only to learn whether they can reach beyond their own imports.
#include "impact/decision.h"

// An import that leads to more files than this is not read to its end, and is taken to have reach.
enum { MOST_FILES = 1500 };

typedef struct {
    Graph *graph;
    Layer *layer;
    EntryList files; // in the order in which they were found
    Map seen;
} Search;

static const char *add_targets(Search *search, const Targets *targets) {
    if (targets->is_opaque) return "cannot be read";
    for (size_t i = 0; i < targets->installed.count; i++) {
        Entry *file = targets->installed.items[i];
        if (!map_get(&search->layer->pure_files, file->path) &&
            map_add_key(search->graph->packages.disk->arena, &search->seen, file->path))
            array_push(search->graph->packages.disk->arena, &search->files, file);
    }
    return search->files.count > MOST_FILES ? "is too big to be read" : NULL;
}

// An import that leads nowhere is one of the optional packages that many try to load.
static const char *read_file(Search *search, Entry *file) {
    const References *references = graph_references(search->graph, file);
    if (!references || str_ends_with(file->name, S(".node"))) return "cannot be read";
    const char *reach = references_reach(references);
    for (size_t i = 0; !reach && i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        if (reference.kind == REFERENCE_PREFIX || reference.kind == REFERENCE_GLOB)
            return "imports a computed path";
        if (reference.kind != REFERENCE_IMPORT) continue;
        const Targets *targets =
            resolver_resolve(&search->layer->resolver, file->parent, reference.text);
        reach = targets->files.count || targets->builders.count ? "imports the project's code"
                                                                : add_targets(search, targets);
    }
    return reach;
}

// Gives "" for an import without reach.
static const char *reach_of_targets(Graph *graph, Layer *layer, const Targets *targets) {
    Arena *arena = graph->packages.disk->arena;
    Str key = targets->installed.count ? targets->installed.items[0]->path : S("");
    const char *reach = targets->is_opaque ? NULL : map_get(&layer->package_reaches, key);
    if (reach) return reach;
    Search search = {graph, .layer = layer};
    reach = add_targets(&search, targets);
    for (size_t i = 0; !reach && i < search.files.count; i++)
        reach = read_file(&search, search.files.items[i]);
    for (size_t i = 0; !reach && i < search.files.count; i++)
        map_add_key(arena, &layer->pure_files, search.files.items[i]->path);
    if (reach && !targets->is_opaque) map_put(arena, &layer->package_reaches, key, (void *)reach);
    return reach ? reach : "";
}

void installed_find_reach(Graph *graph, Vertex *vertex) {
    for (size_t i = 0; !vertex->reach.len && i < vertex->packages.count; i++) {
        PackageImport import = vertex->packages.items[i];
        bool is_plugin =
            vertex->kind != VERTEX_MODULE && str_contains(import.specifier, S("plugin"));
        const char *reach = is_plugin ? "can add imports to a module"
                                      : reach_of_targets(graph, vertex->layer, import.targets);
        if (*reach)
            vertex->reach = str_format(graph->packages.disk->arena, "%s '%.*s', which %s",
                                       vertex->entry ? "imports" : "runs with",
                                       STR_ARG(import.specifier), reach);
    }
}
