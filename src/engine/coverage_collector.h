// Turns a run's events into its merged coverage, and brings the store up to date.
#pragma once

#include "coverage/store.h"
#include "os/pool.h"
#include "plan/plan.h"
#include "run/event.h"

typedef struct CoverageCollector CoverageCollector;

typedef struct {
    Coverage coverage;  // of this run alone
    ErrorList problems; // to be shown as notices
} CollectedCoverage;

// Make it before the run starts: a file that changes from then on is of no known version. The
// store is copied. The plan and the workspace that assigned its files are borrowed, and the pool
// must stay open, until the collector has finished.
CoverageCollector *coverage_collector_new(const CoverageStore *store, Workspace *workspace,
                                          const Plan *plan, WorkPool *pool);
// For a file that a framework has found since the plan was made.
void coverage_collector_add_file(CoverageCollector *collector, const FileSelection *file);
// Takes every event of the run.
void coverage_collector_event(CoverageCollector *collector, const Event *event);
// Call it once, at or after EVENT_END, of a cancelled run too. `done` is called from the loop when
// the store is up to date. The collector then frees itself,
// with the result.
void coverage_collector_finish(CoverageCollector *collector,
                               void (*done)(void *context, const CollectedCoverage *result),
                               void *context);
