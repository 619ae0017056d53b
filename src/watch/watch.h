// Continuous runs: watches the disk, and tells the engine when to run what. It belongs to one
// loop.
#pragma once

#include "os/pool.h"
#include "plan/selection.h"
#include "watch/test_set.h"

typedef struct Watch Watch;

// These come from the loop, never from inside a call to the watch.
typedef struct {
    void *context;
    // To be followed by watch_run_ended, also if there turns out to be nothing to run. The order
    // is valid only during the call.
    void (*start_run)(void *context, const WatchOrder *order);
    void (*cancel_run)(void *context);
    void (*on_notice)(void *context, Str message);
    void (*on_status)(void *context); // watch_status may differ now
} WatchObserver;

typedef struct {
    const System *system;
    uv_loop_t *loop;
    WorkPool *pool;
    const WatchArea *areas; // copied
    size_t area_count;
    bool skips_first_run;
    Str own_file; // that the front end writes after each run, if any; borrowed
    WatchObserver observer;
} WatchOptions;

Watch *watch_new(const WatchOptions *options);
// The observer is not called again, and a run that goes on is the caller's to cancel.
void watch_close(Watch *watch);

// Whether any change makes every test file due.
void watch_set_runs_all(Watch *watch, bool runs_all);
void watch_ask(Watch *watch, OrderKind kind);
void watch_pause(Watch *watch, bool is_paused);
// While the user runs tests apart from the watch, no automatic run starts, and what those tests
// write causes none.
void watch_hold(Watch *watch, bool is_held);
// The tests that run now update their snapshots, which causes no further run.
void watch_expect_snapshots(Watch *watch);
// What changes while a step runs is likely its output, which causes no run.
void watch_set_preparing(Watch *watch, bool is_preparing);
// An editor has saved this file.
void watch_saved(Watch *watch, Str path);

// For the run that start_run asked for; the first may be called for several selections.
void watch_run_planned(Watch *watch, const Selection *selection, StrList postponed);
void watch_run_event(Watch *watch, const Event *event);
// By the user. What it had left to do joins the next run.
void watch_run_cancelled(Watch *watch);
void watch_run_ended(Watch *watch);

typedef struct {
    bool is_ready; // no change is missed from here on
    bool is_paused;
    bool is_running;
    size_t due_files;
    size_t postponed_files; // those of them that wait for ORDER_POSTPONED
} WatchStatus;

WatchStatus watch_status(const Watch *watch);
