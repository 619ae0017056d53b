// What a module leads to through its imports, judged without evaluating it. Answers are kept with
// the sources and share their parts, so an index of many modules is searched once for all files.
#pragma once

#include "eval/sources.h"

typedef struct Source Source;

// How many imports for a value are followed. One for its effect alone does not count.
enum { HELPER_HOPS = 2 };

typedef enum {
    REACHES_TESTS = 1 << 0,
    REACHES_COMPUTED_IMPORT = 1 << 1,
} ReachFlag;

typedef struct ImportReach ImportReach;
typedef Array(ImportReach *) ReachList;

struct ImportReach {
    unsigned flags;
    StrList paths;     // that were read or tried for this module
    ReachList parts;   // of the modules that it imports, which may lead back here
    ReachList holders; // those that have it as a part
    uint64_t visit;    // see reach_paths
    uint32_t fact;     // for the cache to remember: the fact that covers all its paths, plus 1
};

ImportReach *reach_of(Sources *sources, Source *source, bool mentions_tests(Source *));
// Adds the paths of these and of all their parts. Some may be there twice.
void reach_paths(Sources *sources, Arena *out, ReachList reaches, StrList *paths);
