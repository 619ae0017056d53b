// A child process and all that it starts.
#pragma once

#include "base/error.h"

#include <uv.h>

typedef struct {
    int64_t code;
    Str signal;  // its name; empty when the process exited by itself
    Str problem; // why it could not be started; valid during the callback
} ProcessExit;

typedef struct {
    StrList argv;
    Str cwd;
    StrList environment; // as System has it
    // Changes to that, in order: NAME=value, or NAME alone to remove one.
    StrList variables;
    StrList path_folders; // put before PATH
    bool merges_output;   // stderr goes into the pipe of stdout
    void *context;
    void (*on_output)(void *context, Str bytes, bool is_stderr);
    // Called once, from the loop, after the last output. Whatever the process left running has
    // been killed, and the Process is gone.
    void (*on_exit)(void *context, ProcessExit exit);
} ProcessOptions;

typedef struct Process Process;

// The child has no terminal, and gets nothing on stdin.
Process *process_start(uv_loop_t *loop, const ProcessOptions *options);
// Asks the process and its descendants to end, and kills them if they take long. Asking again
// kills at once.
void process_stop(Process *process);
// While paused, output is not read, so the process soon waits. An exit or a stop ends the pause.
void process_pause(Process *process, bool is_paused);
