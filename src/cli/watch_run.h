// One of the runs of `jtr watch`, from its order to its last line.
#pragma once

#include "cli/options.h"
#include "run/run.h"
#include "watch/watch.h"

// What lasts from run to run.
typedef struct {
    Cli *cli;
    const Options *options;
    uv_loop_t *loop;
    WorkPool *pool;
    RunGroup group;
    PickList picks;
    Watch *watch; // NULL once it is closed
    void *context;
    void (*on_run_over)(void *context, bool has_shown_anything);
} WatchStage;

typedef struct WatchRun WatchRun;

// It frees itself before on_run_over, which comes later, from the loop.
WatchRun *watch_run_start(WatchStage *stage, const WatchOrder *order);
// A second call kills.
void watch_run_cancel(WatchRun *run);
void watch_run_tick(WatchRun *run);
