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
} StepOptions;

// The process is valid until `on_end`.
Process *step_start(const StepOptions *options);
Command step_command(Arena *out, const Step *step);
