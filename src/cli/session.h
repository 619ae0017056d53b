// What `jtr run`, `jtr debug` and `jtr watch` have in common: a loop with an engine on it.
#pragma once

#include "cli/run_output.h"
#include "os/interrupt.h"

typedef struct {
    Cli *cli;
    const Options *options;
    void *context;
    void (*on_interrupt)(void *context); // Ctrl-C, or the reader of the output has gone

    uv_loop_t loop;
    Engine engine;
    RunOutput *output; // of the run that is being shown, or NULL
    uv_timer_t ticker;
    InterruptWatch *interrupts;
    bool has_lost_reader;
    bool is_ending;
} Session;

// Start one with the members down to `on_interrupt`. After a success it needs session_wait.
Error session_open(Session *session);
// Shows the run's progress, until it is called with NULL.
void session_show(Session *session, RunOutput *output);
// Lets session_wait return as soon as no run is left.
void session_end(Session *session);
void session_wait(Session *session);
