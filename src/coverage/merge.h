// Adds up measurements of the same sources. Versions of a source are never merged.
#pragma once

#include "base/map.h"
#include "coverage/model.h"

// Stands for a framework in a folder. One tool puts a file's points in the same places each time.
typedef uint64_t ToolId;

// Start one with {.arena}.
typedef struct {
    Arena *arena;
    Map sources;
} Merger;

// Copies what it needs. Of a source's versions, the one with the highest `rank` is the result.
void merger_add(Merger *merger, ToolId tool, uint64_t rank, const FileCoverage *file);
// Takes away the tool's counts of this version of the source, other than stale ones.
void merger_empty(Merger *merger, ToolId tool, const FileCoverage *file);
Coverage merger_result(const Merger *merger);
// Every version of one source, with stale counts apart from the others.
Coverage merger_layers(const Merger *merger, Str path);
