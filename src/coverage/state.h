// All the coverage in a store, merged, and compared with the files as they are now.
#pragma once

#include "coverage/merge.h"
#include "coverage/store.h"

typedef struct {
    TextVersion present; // VERSION_UNKNOWN for a file that cannot be read
    Array(TextVersion) measured;
    // Of a source: each version, with stale counts apart. Counts are stale if they are of another
    // version, or if anything that their test file loaded has changed, except inside the functions
    // of a source in which it ran none.
    Coverage layers;
    bool is_edited_in_bodies; // so any further edit can turn more counts stale
} KnownFile;

typedef struct {
    // Each source in one version: the present one if that was measured, or else the latest.
    Coverage coverage;
    Map files;          // KnownFile, by the path of each source, test file and helper
    StrList test_paths; // of the contributions
} CoverageState;

// Whether an edit is only inside functions.
typedef bool EditTest(Str path, Str before, Str after);

// Reads every contribution, so a server calls it on a worker. `host` gives the present texts.
CoverageState coverage_state_load(Arena *out, const CoverageStore *store, const Host *host,
                                  EditTest *is_in_bodies);
// Whether a state would differ if it was loaded with this version of a file.
bool coverage_state_is_outdated(const KnownFile *file, TextVersion version);
TextVersion present_version(const Host *host, Str path);
