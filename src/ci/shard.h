// Splits test files among machines. The split depends on their paths and the timings alone.
#pragma once

#include "ci/timings.h"

enum { MOST_SHARDS = 9999 };

typedef struct {
    unsigned number; // from 1
    unsigned count;  // 0 for no split
} Shard;

// Those of `paths` that are the shard's. They are relative to the workspace's root.
StrList shard_share(Arena *out, Shard shard, StrList paths, const Timings *timings);
// For a file that only a run finds, and that some machines therefore do not know beforehand.
bool shard_has_path(Shard shard, Str path);
// What to say when a shard gets no file.
Str shard_explain_nothing(void);
