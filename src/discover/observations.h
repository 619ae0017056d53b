// What runs have found beyond the prediction, kept for each workspace in the cache folder. The
// engine writes it, and every scan reads it.
#pragma once

#include "base/map.h"
#include "tree/tree.h"

typedef struct {
    Str key;         // the path of a test file; or, for found files, the name of their project
    uint64_t digest; // of a test file: see observed_tests_digest
    Str inputs;      // see inputs.h
    Str body;
} Observation;

// The zero value is empty, and cannot be saved. Threads may share one that nobody changes.
typedef struct {
    Str cache_folder;
    Str path;
    int64_t revision; // as observations_revision gave it before the reading
    Map tests;        // an Observation for each test file
    Map files;        // an Observation for each project
} Observations;

// A store that is missing, damaged or of another version is empty.
Observations observations_load(Arena *out, Str cache_folder, Str root);
// It differs after each write, by any process.
int64_t observations_revision(const Observations *store);
void observations_save(const Observations *store, const Host *host);

typedef struct {
    Str id;
    uint32_t line;       // as the run reported it, or 0
    Array(Range) ranges; // one for each title; none where the place is not known
} ObservedTest;

typedef Array(ObservedTest) ObservedTestList;

// Covers the file's text as `host` shows it, and the framework that titles its tests.
uint64_t observed_tests_digest(const Host *host, const TestFile *file);
Str observed_tests_pack(Arena *out, ObservedTestList tests);
// Empty unless the file and its inputs are as they were. The ids live in `out`.
ObservedTestList observed_tests_of(Arena *out, const Observations *store, const Host *host,
                                   const TestFile *file);

Str observed_files_pack(Arena *out, StrList paths);
StrList observed_files_of(Arena *out, const Observation *observation);
// Tells a new workspace about the files whose configs are as they were.
void observed_files_add(const Observations *store, const Host *host, Workspace *workspace);
// Equal for stores that have the same files.
uint64_t observed_files_digest(const Observations *store);
