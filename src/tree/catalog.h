// Looks up the files and nodes that events and remembered ids refer to.
#pragma once

#include "tree/tree.h"

typedef struct {
    Arena *arena;
    Map files;
} Catalog;

typedef struct {
    const TestFile *file;
    Map nodes; // by id
} CatalogFile;

Catalog catalog_new(Arena *arena, TestFileList files);
void catalog_add(Catalog *catalog, const TestFile *file);
// These give NULL for what was not found by the scan.
const CatalogFile *catalog_file(Catalog *catalog, Str path);
const TestNode *catalog_node(Catalog *catalog, Str path, Str id);
