// Warm runners: gives a job a process that waits with the same command, or else a new one.
#pragma once

#include "base/table.h"
#include "framework/runner.h"
#include "os/channel.h"
#include "os/process.h"

typedef struct WarmRunner WarmRunner;

// The zero value keeps no runner. A pool must outlive its loop's last turn.
typedef struct {
    bool is_on;
    WarmRunner *runners; // the one that was used last comes first
    Table histories;     // how the last runner of each command ended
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
    ChannelReader frames;   // for those that a process sends past the job's channel
    bool is_follower;       // it waits for other jobs of its run, so no standby is kept for it
    void (*on_cold)(void *context, Str cause); // gets the context of `process`
} LeaseOptions;

// The arena, and all that the options borrow, must last until `on_exit`.
Lease *lease_start(Arena *arena, uv_loop_t *loop, const LeaseOptions *options);
// As process_stop and process_pause.
void lease_stop(Lease *lease);
void lease_pause(Lease *lease, bool is_paused);
