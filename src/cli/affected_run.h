// What `jtr run` does for --related and --changed.
#pragma once

#include "cli/options.h"
#include "front/search.h"
#include "impact/impact.h"

typedef struct {
    Cli *cli;
    const Options *options;
    size_t change_count;
    Impact impact;
    Map by_path; // Affected
} AffectedRun;

// After the scan, and on any thread. What is wrong goes into the search's errors.
AffectedRun affected_run_decide(Cli *cli, const Options *options, Search *search);
// Leaves out the files that are not affected.
void affected_run_narrow(const AffectedRun *run, Selection *selection);
// What to say when that leaves none.
Str affected_run_nothing(const AffectedRun *run);
// Says why each file was picked.
void affected_run_show(const AffectedRun *run, const Selection *selection);
// One line of that, or with `as_json` one event.
void affected_add_reason(Page *page, Arena *scratch, Str path, Str reason, bool as_json);
