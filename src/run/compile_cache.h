// Node's cache of compiled modules, which shortens the start of a large framework.
#pragma once

#include "framework/runner.h"
#include "os/system.h"

// Points the command at a folder of jtr's cache, unless that could change what the run reports.
void compile_cache_offer(Arena *out, const System *system, const RunnerRequest *request,
                         Command *command);
