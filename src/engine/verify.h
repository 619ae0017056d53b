// Holds the files that jtr found against those that a framework named.
#pragma once

#include "engine/search.h"
#include "run/file_query.h"
#include "tree/catalog.h"

typedef struct {
    Str path;
    bool is_missed; // only the framework has it; otherwise only jtr does
    Str reason;     // jtr's
} Difference;

typedef struct {
    size_t file_count;             // that the framework named among the picks
    Array(Difference) differences; // sorted by path
    ErrorList problems;            // in the configs, which may be the cause
} Comparison;

// `catalog` holds the files of the search.
Comparison comparison_make(Search *search, Catalog *catalog, const FileAnswer *answer);
