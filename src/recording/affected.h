// Which test files a change affects. A complete, current recording decides for its file, and the
// import graph for any other.
#pragma once

#include "impact/impact.h"
#include "recording/book.h"

typedef struct {
    ImpactQuery query;
    StrList added; // those of its paths that are known to be new
    // A file is also picked for a change that git cannot report: to a variable or an ignored file.
    bool counts_untracked;
    // A script's steps have yet to turn the change into other files, which the tests may load.
    bool awaits_steps;
} RecordedQuery;

Impact recorded_impact_of(Arena *out, Shelf *shelf, RecordedQuery query);
