// The engine's own side of a run.
#pragma once

#include "coverage/merge.h"
#include "engine/engine.h"
#include "run/tally.h"

typedef struct Pass Pass;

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
    Array(Pass *) passes;
    size_t open_passes;
    Merger coverage;
};

// The run has no sink yet.
ActiveRun *active_run_start(Engine *engine, const RunRequest *request, const WatchOrder *order);
// Tells the watch whether tests run that the user started, other than under a debugger.
void engine_update_hold(Engine *engine);
