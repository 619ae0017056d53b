// `node --test` only starts a process for each file. For one file jtr starts that process itself,
// which halves the wait.
#pragma once

#include "framework/runner.h"

// Whether nothing in the command, or in its NODE_OPTIONS, gives the main process work of its own.
bool node_may_run_alone(Arena *out, const RunnerRequest *request, const Command *command);
// Completes the launch's command as Node does for a file's process.
void node_run_alone(Arena *out, const RunnerRequest *request, RunnerCommand *made);
