#include "tree/catalog.h"

void catalog_add(Catalog *catalog, const TestFile *file) {
    CatalogFile *entry = arena_new(catalog->arena, CatalogFile);
    entry->file = file;
    map_put(catalog->arena, &catalog->files, file->path, entry);
}

Catalog catalog_new(Arena *arena, TestFileList files) {
    Catalog catalog = {.arena = arena};
    for (size_t i = 0; i < files.count; i++) catalog_add(&catalog, files.items[i]);
    return catalog;
}

static void index_nodes(Arena *arena, CatalogFile *entry, TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        map_put(arena, &entry->nodes, nodes.items[i]->id, nodes.items[i]);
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
