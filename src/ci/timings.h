// How long test files take, for balancing shards. docs/ci.md describes the file.
#pragma once

#include "base/map.h"
#include "os/host.h"

// Whole milliseconds, so that every machine sums them alike. Start one with {.arena}.
typedef struct {
    Arena *arena;
    Map by_path; // relative to the workspace's root
} Timings;

// -1 when it is not known.
int64_t timings_get(const Timings *timings, Str path);
void timings_set(Timings *timings, Str path, double milliseconds);

// These keep the longer of two times for one file, so the order of reading does not matter.
Error timings_parse(Timings *timings, Str text);
// `path` is a file, or a folder of .json files.
Error timings_read(Timings *timings, const Host *host, Str path);
Str timings_text(Arena *out, const Timings *timings);
