// Carries out a plan on a libuv loop. Any number of runs can share the loop.
#pragma once

#include "plan/plan.h"
#include "run/event.h"
#include "run/warm.h"

#include <uv.h>

typedef struct Run Run;

// Events come from the loop, never from inside run_start or run_cancel. The last is one EVENT_END;
// the Run then frees itself and leaves no handle open. The plan, and all that it borrows, must
// stay alive until that event.
Run *run_start(uv_loop_t *loop, const Plan *plan, EventSink sink);

// Asks every process to stop, and soon kills those that do not; a second call kills at once.
// Verdicts so far stand, and the other picked tests end as cancelled. Not valid after EVENT_END.
void run_cancel(Run *run);

// What several runs share: a limit on their processes, and a reader that may fall behind.
// Start one with {.most_processes}; it must outlive its runs.
typedef struct {
    unsigned most_processes;
    unsigned processes;
    bool is_paused;
    Run *runs;
    WarmPool warm; // off until warm_pool_switch
} RunGroup;

// As run_start.
Run *run_group_start(RunGroup *group, uv_loop_t *loop, const Plan *plan, EventSink sink);
void run_group_set_limit(RunGroup *group, unsigned most_processes);
// While paused, no process starts and none is listened to, so events soon cease. None is lost.
void run_group_pause(RunGroup *group, bool is_paused);
