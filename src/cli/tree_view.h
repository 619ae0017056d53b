// Test files as trees, for people.
#pragma once

#include "base/page.h"
#include "tree/tree.h"

// Start one with {.page = page, .arena = arena}.
typedef struct {
    Page *page;
    Arena *arena;
    Map shown_problems; // one in a config or a helper is shown with its first file only
    size_t files;
    size_t tests;
    size_t by_mode[MODE_TODO + 1];
    size_t dynamic;
    size_t conditional;
    size_t observed;
} TreeView;

void tree_view_add_file(TreeView *view, Arena *scratch, const TestFile *file);
void tree_view_add_totals(TreeView *view);
