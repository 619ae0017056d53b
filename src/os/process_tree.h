// The per-platform half of process.c: a process and its descendants, none of which outlives jtr.
#pragma once

#include "base/str.h"

#include <uv.h>

typedef struct ProcessTree ProcessTree;

typedef struct {
    char **argv;
    char **environment;
    const char *cwd;
    Str mark;           // a text in `environment` that no other tree has
    uv_pipe_t *outputs; // two, initialised; they become the ends of stdout and stderr
    bool merges_output; // the second ends at once, and the first gets both
    void *context;
    // From the loop, once the first process has ended and the others have been killed. The tree
    // is then gone. `problem` is libuv's code for why the program could not be started, or 0.
    void (*on_exit)(void *context, int64_t code, int signal_number, int problem);
} ProcessTreeOptions;

// Returns libuv's code for an error, after which `on_exit` is not called.
int process_tree_start(uv_loop_t *loop, const ProcessTreeOptions *options, ProcessTree **tree);
void process_tree_end(ProcessTree *tree, bool by_force);

// On Windows, jtr starts itself with this flag and a process id to send that process's console a
// Ctrl-C, because a program can be on only one console. Returns whether it was sent.
#define INTERRUPTER_FLAG "--interrupt-console-of"
bool process_tree_interrupt_console(const char *process_id);

Str process_signal_name(Arena *out, int signal_number);
extern const char process_path_separator;
