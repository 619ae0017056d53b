// The record of verdicts: a folder of the cache for each workspace, with a slot for each test file.
// Any thread or process may use it at any time.
#pragma once

#include "engine/verdict_file.h"
#include "os/system.h"

typedef struct {
    const System *system;
    Str root;
    Str folder; // empty when there is no cache folder
} VerdictStore;

// Whether the cache folder can hold records.
bool verdict_stores_can_be_written(const System *system);
VerdictStore verdict_store_of(Arena *out, const System *system, Str root);
// The file of the cache that holds a test file's verdicts. The root's slot holds the problems.
Str verdict_store_slot(Arena *out, const VerdictStore *store, Str path);
StrList verdict_store_slots(Arena *out, const VerdictStore *store);
FileVerdicts verdict_slot_read(Arena *out, Str slot);

// `entries` are made by the functions of verdict_file.h.
void verdict_store_append(const VerdictStore *store, Str path, Str entries);
// Rewrites a slot that exists, if `change` returns true. Nobody else writes to it in between.
void verdict_store_update(const VerdictStore *store, Str path,
                          bool (*change)(void *context, Arena *arena, FileVerdicts *file),
                          void *context);

// Removes the slots of files that no longer exist. `present` are some that do, and theirs are not
// read. It does nothing if far more others would have to be read.
void verdict_store_prune(const VerdictStore *store, StrList present);

// A reader's place in time. The zero value has seen nothing.
typedef struct {
    int64_t marked_at;
    int64_t looked_at;
} StoreFollower;

// Whether a slot may have been written since the last call. It costs one system call.
bool verdict_store_has_changed(const VerdictStore *store, StoreFollower *follower);
