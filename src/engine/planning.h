// Turns a request into plans. It reads the disk afresh and may take long, so it runs on a worker.
#pragma once

#include "engine/changes.h"
#include "engine/failed.h"
#include "engine/found_files.h"
#include "engine/reused.h"
#include "engine/script_plan.h"
#include "tree/catalog.h"
#include "watch/policy.h"

struct ScopePlan {
    Search search;
    VerdictStore verdicts;
    Exclusions exclusions;
    StrList postponed; // the files that the first run of a watch leaves out
    ChangeEffect effect;
    Selection selection; // it may have no files
    Reused reused;       // the files that were taken from it
    FoundFiles *found;   // NULL unless frameworks may add files to it
    Map share;           // the paths of this shard
    const Leg *legs;     // the first; NULL if it is not split
    bool is_open_ended;  // it may have files that nothing predicts
    Plan plan;
};

typedef struct {
    Array(ScopePlan *) scopes;
    ScriptPlan scripts;
    Array(ScopePlan *) inner_scopes; // of the inner runs that have ended
    Catalog catalog;                 // of the files that will run
    size_t test_count;               // as selection_count gives it
    DueList picked; // the files that a change affects, or that have no pass to reuse
    bool is_share;  // other machines run the rest, so finding no test here is no error
    // Why no file is picked, if none is; a notice if it has no code. While frameworks may still
    // find some, it is not among the two lists below.
    Error emptiness;
    ErrorList notes;
    ErrorList errors;
    TerminalPlan terminal; // with `only_plans`; its problems and notices are among those above
} RunPlan;

// `order` is that of a watch, or has no kind. The plan borrows the request.
RunPlan run_plan_make(Arena *out, const System *system, const RunRequest *request,
                      const WatchOrder *order);
// What the scope's picks name in these files, whether it failed or not.
Selection run_plan_widen(const ScopePlan *plan, const RunRequest *request, const Scope *scope,
                         const Map *paths);
void run_plan_close(RunPlan *plan);
