// One line of a script in its shell, with the end of its output kept for a failure's message.
#pragma once

#include "framework/command.h"
#include "os/process.h"
#include "os/system.h"

// Holds the root of the workspace while one of its scripts runs, so that a jtr inside the script
// does not start it again.
#define STEP_VARIABLE "JTR_SCRIPT"

typedef struct {
    bool has_failed;
    Str how; // in words, such as "exited with code 2"
    Str output;
    double duration_ms;
} StepEnd;

typedef struct {
    uv_loop_t *loop;
    const System *system;
    Str root;
    Command command;
    void *context;
    // Called once, from the loop. The end is valid only during the call.
    void (*on_end)(void *context, StepEnd end);
    // If it is given, what the line leaves running, such as a database, lives on after `on_end`
    // until the process is stopped. This is called last, when the process is gone.
    void (*on_gone)(void *context);
} StepOptions;

// The process is valid until the last callback.
Process *step_start(const StepOptions *options);
Command step_command(Arena *out, const Step *step);
