#include "tree/catalog.h"

Catalog catalog_new(Arena *arena, TestFileList files) {
    Catalog catalog = {.arena = arena};
    for (size_t i = 0; i < files.count; i++) {
        CatalogFile *entry = arena_new(arena, CatalogFile);
        entry->file = files.items[i];
        map_put(arena, &catalog.files, entry->file->path, entry);
    }
    return catalog;
}

static void index_nodes(Arena *arena, CatalogFile *entry, TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        map_put(arena, &entry->nodes, nodes.items[i]->id, nodes.items[i]);
        entry->has_only |= nodes.items[i]->mode == MODE_ONLY;
        index_nodes(arena, entry, nodes.items[i]->children);
    }
}

const CatalogFile *catalog_file(Catalog *catalog, Str path) {
    CatalogFile *entry = map_get(&catalog->files, path);
    if (entry && entry->nodes.count == 0) index_nodes(catalog->arena, entry, entry->file->tests);
    return entry;
}

const TestNode *catalog_node(Catalog *catalog, Str path, Str id) {
    const CatalogFile *entry = catalog_file(catalog, path);
    return entry ? map_get(&entry->nodes, id) : NULL;
}
