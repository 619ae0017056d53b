// What a watch keeps from one decision to the next, so that a save reads only the saved files.
// It is for the real disk, and for one thread at a time.
#pragma once

#include "base/table.h"
#include "impact/references.h"

typedef struct {
    uint64_t stamp;
    const References *references; // NULL until it has been read; in the memory's arena
} CachedFile;

// The zero value is empty.
typedef struct {
    Arena arena;
    Map files; // CachedFile, by path
    size_t outdated;
    Table earlier; // References by path, of all the texts that a file has had and lost
    Arena earlier_arena;
    Table loaded;      // every file that a test or a config has imported, in any decision so far
    Table new_folders; // the folders of those files, until the owner takes them
} ImpactMemory;

// The result has no `references` if the file has changed since they were stored.
CachedFile *impact_memory_get(ImpactMemory *memory, Str path);
// NULL if the file has not changed since it was first read.
const References *impact_memory_earlier(ImpactMemory *memory, Str path);
void impact_memory_note_loaded(ImpactMemory *memory, Str path);
// Drops a file whose change its stamp may not show. Do not call this during a decision.
void impact_memory_forget(ImpactMemory *memory, Str path);
void impact_memory_free(ImpactMemory *memory);
