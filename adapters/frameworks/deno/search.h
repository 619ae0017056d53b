// The arguments with which Deno looks for its files in the folders of a run.
#pragma once

#include "framework/runner.h"

// Returns whether the predicted files must be added, because a glob cannot be cut to the folders.
bool deno_add_search(Arena *out, const RunnerRequest *request, Command *command);
