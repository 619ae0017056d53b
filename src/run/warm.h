// Warm runners: gives a job a process that has run the same command before, or else a new one.
#pragma once

#include "framework/runner.h"
#include "os/process.h"

typedef struct WarmRunner WarmRunner;

// The zero value keeps no runner. A pool must outlive its loop's last turn.
typedef struct {
    bool is_on;
    WarmRunner *runners; // the one that was used last comes first
} WarmPool;

// Turning it off ends the runners that rest, and the others after their runs. Until then they
// keep the loop alive.
void warm_pool_switch(WarmPool *pool, bool is_on);

// One job's use of a process, which it cannot tell from having its own.
typedef struct Lease Lease;

typedef struct {
    WarmPool *pool; // may be NULL
    const Runner *runner;
    const RunnerRequest *request;
    ProcessOptions process; // `on_exit` is called when the run is over; the Lease is then gone
    const bool *lacks_hook; // read after `on_exit`; such a process is not kept
} LeaseOptions;

// The arena, and all that the options borrow, must last until `on_exit`.
Lease *lease_start(Arena *arena, uv_loop_t *loop, const LeaseOptions *options);
// As process_stop and process_pause.
void lease_stop(Lease *lease);
void lease_pause(Lease *lease, bool is_paused);
