// The engine's own side of a run.
#pragma once

#include "coverage/merge.h"
#include "engine/attempts.h"
#include "engine/pass.h"
#include "engine/preparation.h"
#include "engine/script_run.h"
#include "run/tally.h"

// What a run was doing when it turned to its further rounds.
typedef struct {
    RunRequest request;
    size_t plan; // among the earlier plans
    size_t next_script;
} FirstRound;

struct ActiveRun {
    Work work;
    EngineRun shared;
    Engine *engine;
    ActiveRun *next;
    Arena arena; // the worker's until the run is planned
    Arena scratch;
    WatchOrder order;
    uint64_t start_ns;
    int64_t started_at; // by files_now
    Tally tally;
    Attempts *attempts; // NULL if results go straight to the front end
    FirstRound first_round;
    Array(Pass *) passes;
    size_t open_passes;
    Merger coverage;
    Preparation preparation;
    RunPlan next_plan;            // the worker's
    Array(RunPlan) earlier_plans; // made before steps, which borrow from them
    size_t next_script;
    Map barred_notes;  // a script may have the same line several times
    bool may_be_empty; // a script has succeeded, and rightly ran no test
    ScriptRun *script; // NULL unless one is running
    ActiveRun *leg;    // likewise
    ActiveRun *outer;  // whose script or leg this run serves; NULL for any other run
    Array(
        ActiveRun *) inners; // at any depth; they last as long as this run, which shows their files
};

// The sink is empty for a run of the watch, which gets one when it is planned.
ActiveRun *active_run_start(Engine *engine, const RunRequest *request, const WatchOrder *order,
                            EventSink sink);
// A run that serves a script or a leg of `outer`, which is the one to cancel it.
ActiveRun *active_run_start_inner(ActiveRun *outer, const RunRequest *request,
                                  const WatchOrder *order, EventSink sink);
// Tells the watch whether tests run that the user started, other than under a debugger.
void engine_update_hold(Engine *engine);
// Its passes or its script have ended: starts what comes next, or ends the run.
void active_run_continue(ActiveRun *run);
// The run that a front end knows.
ActiveRun *active_run_outermost(const ActiveRun *run);
// NULL unless the present watch has started the run.
Watch *active_run_watch(const ActiveRun *run);
// Emits each as an error or a notice.
void active_run_emit_all(ActiveRun *run, EventKind kind, ErrorList errors);
void active_run_emit_notice(ActiveRun *run, Str path, Str text);
