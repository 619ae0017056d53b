// Reads from a framework's arguments whether it updates snapshots, and whether only some tests run.
#pragma once

#include "framework/runner.h"

typedef enum { UPDATE_UNSAID, UPDATE_DECLINED, UPDATE_ASKED } UpdateWish;

// What the last of the runner's flags for an update says, in any spelling.
UpdateWish arguments_update_wish(const Runner *runner, StrList arguments);
// Takes all those flags out, with their values.
StrList arguments_without_update(Arena *out, const Runner *runner, StrList arguments);

// Whether jtr's own option, the user's arguments or Runner.options_variable ask for an update.
bool runner_updates_snapshots(const Runner *runner, const RunnerRequest *request);
// Whether a filter of the framework's own makes an update one of part of a file. The user's always
// does, and the script's does where the framework would lose snapshots under it.
bool runner_filters_update(const Runner *runner, const RunnerRequest *request);
