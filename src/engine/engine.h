// The one way to run tests: a request goes in, and a stream of events comes out. An engine belongs
// to one loop, and its events come from that loop, never from inside a call to it.
//
// A stream begins with EVENT_PLANNED. If steps run next, the plan is made anew after them.
// EVENT_PICKED follows for each file that a change affects,
// then the notices and errors of the plan, then EVENT_QUEUED for each file, and then the events of
// the tests. A file that only its framework finds is queued when it is found, and a queued file
// that the framework leaves out gets no further event. EVENT_MEASURED comes after them if coverage
// was asked for, and one EVENT_END comes last.
#pragma once

#include "coverage/store.h"
#include "engine/planning.h"
#include "run/run.h"
#include "watch/watch.h"

typedef struct Engine Engine;

// What a front end may read about a run, until its EVENT_END has returned.
typedef struct {
    RunRequest request;
    OrderKind order;   // why the watch started it; ORDER_NONE for a run that was asked for
    RunPlan plan;      // from EVENT_PLANNED on
    Coverage coverage; // from EVENT_MEASURED on
    RunStamp stamp;    // of its verdicts in the record; it changes after the first steps
    bool is_cancelled;
    bool has_bailed; // its own failures have cancelled it
} EngineRun;

// What carries out a plan. Tests replace it.
typedef struct {
    Run *(*start)(RunGroup *group, uv_loop_t *loop, const Plan *plan, EventSink sink);
    void (*cancel)(Run *run);
} Executor;

typedef struct {
    void *context;
    // Returns the sink for a run of the watch. A run with nothing to do or to say is not announced.
    EventSink (*on_run)(void *context, EngineRun *run);
    void (*on_notice)(void *context, Str message);
    void (*on_status)(void *context); // watch_status may differ now; may be NULL
} WatchListener;

typedef struct {
    bool skips_first_run;
    Str own_file; // as in WatchOptions
    WatchListener listener;
} WatchSettings;

typedef struct ActiveRun ActiveRun;

// Start one with the members down to `on_idle`. It must outlive its loop's last turn.
struct Engine {
    const System *system;
    uv_loop_t *loop;
    WorkPool *pool;
    RunGroup group;
    Executor executor; // the zero value starts real processes
    void *context;
    void (*on_idle)(void *context); // the last run has been released

    ActiveRun *runs; // NULL while it is idle
    Watch *watch;    // NULL while nothing is watched
    ActiveRun *watch_run;
    Arena watch_arena;
    RunRequest watched;
    WatchSettings watch_settings;
    Table watch_steps; // for each step, the WatchOrder.source_edits at which it last passed
};

// The request is copied.
EngineRun *engine_run(Engine *engine, const RunRequest *request, EventSink sink);
// Verdicts so far stand, and the other tests end as cancelled. A second call kills the processes.
void engine_cancel(EngineRun *run);
void engine_cancel_all(Engine *engine);
double engine_elapsed_ms(const EngineRun *run);

// Watches a request, in place of any other. Each of its scopes must have a pick.
void engine_watch(Engine *engine, const RunRequest *request, WatchSettings settings);
// Replaces the watched request. The watch starts anew only if its folders or their settings differ.
void engine_watch_update(Engine *engine, const RunRequest *request);
// Cancels the run that the watch has started, if there is one.
void engine_watch_cancel(Engine *engine);
// Does that too, and stops watching.
void engine_watch_stop(Engine *engine);
