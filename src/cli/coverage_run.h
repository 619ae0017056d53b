// `--coverage` and `--lcov` for one run. The zero value does nothing.
#pragma once

#include "cli/options.h"
#include "cli/run_view.h"
#include "front/coverage_collector.h"
#include "front/search.h"

typedef struct {
    Cli *cli;
    const Options *options;
    RunView *view; // NULL with --json
    CoverageCollector *collector;
    CoverageStore store;
    bool shows_store; // all that is kept, in place of what this run measured
    bool is_cancelled;
    bool has_failed; // to write the file that was asked for
} CoverageRun;

bool options_want_coverage(const Options *options);
CoverageRun coverage_run_open(Cli *cli, const Options *options, RunView *view, const Search *search,
                              const Plan *plan);
// For when there is nothing to run: empties the file of `--lcov`, which a later step will expect.
Error coverage_run_skip(const Cli *cli, const Options *options);
// Takes each event before it is shown, so that coverage comes before the end.
void coverage_run_event(CoverageRun *run, const Event *event, bool is_cancelled);
