// All that a store holds, merged, and held against the files as they are now.
#pragma once

#include "base/map.h"
#include "coverage/store.h"

typedef struct {
    // Each source in one version: the present one if that was measured, or else the latest.
    Coverage coverage;
    Map layers;   // by path: the Coverage of each version, with fresh and stale counts apart
    Map versions; // by path, for tests and sources: their FileVersions
} CoverageSnapshot;

// Reads every contribution, so a server calls it on a worker. `host` gives the present texts.
CoverageSnapshot coverage_snapshot_load(Arena *out, const CoverageStore *store, const Host *host);
