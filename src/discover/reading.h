// One reading of one file for a long-lived index: its tree, and what would make that stale.
// It borrows nothing, so it outlives the Workspace and the Sources that made it.
#pragma once

#include "discover/cache.h"
#include "discover/observations.h"
#include "eval/sources.h"
#include "framework/framework.h"

// Paths as sorted hashes, which keep 20,000 files small. A false hit only costs a second reading.
typedef Array(uint32_t) PathSet;

void path_set_add(Arena *arena, PathSet *set, Str path);
// To be called after additions, before the set is compared.
void path_set_sort(PathSet *set);
bool path_sets_meet(PathSet a, PathSet b);

// A digest of every part of an assignment that can change a tree.
uint64_t assignment_digest(Arena *scratch, const Workspace *workspace, Assignment assignment);

// The zero value is a file that has not been read.
typedef struct {
    Arena arena;
    const TestFile *file; // NULL when it is not a test. It has its observed tests, and its project
                          // only a framework.
    const Framework *imported;
    uint64_t assignment; // a digest of all that the workspace said about it
    uint64_t observed;   // a digest of what the store of observations had about it
    PathSet inputs;      // the other files read or missed, and the folders above them and itself
} Reading;

typedef struct {
    Workspace *workspace;
    Sources *sources;
    Arena *scratch;
    Arena *out;      // for `folders`
    StrList folders; // those that hold inputs, to be watched
    const Observations *observations;
} FileReader;

Reading reading_make(FileReader *reader, Str path);
// False if the cache has no good reading, or one that rests on any of the `unsaved` paths.
bool reading_from_cache(FileReader *reader, TreeCache *cache, PathSet unsaved, Str path,
                        Reading *reading);
// Whether the reader's workspace, which may be a newer one, would lead to the same tree.
bool reading_holds(const FileReader *reader, Str path, const Reading *reading);
void reading_free(Reading *reading);
