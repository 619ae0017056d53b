// A Selection as a command of jtr's own, whose verdicts are recorded like those of any run.
#pragma once

#include "server/state.h"

// The options and targets that make `jtr run` or `jtr debug`, started in the scope's folder, pick
// what the request does there. They lack the scope's settings and the framework's arguments.
StrList run_line_arguments(Arena *out, const RunRequest *request, const Scope *scope);

void handle_run_line(Request *request);
