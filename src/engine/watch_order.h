// Which files of a watch's run go first, so that a failure is known soon.
#pragma once

#include "engine/verdict_store.h"
#include "plan/selection.h"
#include "project/workspace.h"
#include "watch/policy.h"

// Puts the files that are likeliest to fail first. Returns how many of them should end before the
// others start; see PlanOptions.leading_files.
size_t watch_order_files(Arena *out, Workspace *workspace, Selection *selection,
                         const WatchOrder *order, const VerdictStore *store);
