// Runs the steps that come before a run's tests, one after another and each once.
#pragma once

#include "engine/engine.h"
#include "run/step.h"

typedef struct StartedStep StartedStep;

typedef struct {
    ActiveRun *run;
    Str root;
    StepList steps;
    size_t next;
    StepList done;
    Array(StartedStep *) started;
    void (*on_closed)(ActiveRun *run);
    bool has_failed;
    void *context;
    void (*on_done)(void *context, bool is_ready);
} Preparation;

// Whether any of the steps is still to run. A watch repeats one only after an edit that can matter.
bool preparation_is_due(const ActiveRun *run, StepList steps);
// `on_done` may be called at once. A failure has been reported by then.
void preparation_start(ActiveRun *run, Str root, StepList steps,
                       void (*on_done)(void *context, bool is_ready), void *context);
void preparation_cancel(Preparation *preparation);
// Ends what the steps have left running. `on_closed` may be called at once.
void preparation_close(ActiveRun *run, void (*on_closed)(ActiveRun *run));
