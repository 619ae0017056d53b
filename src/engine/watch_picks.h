// Keeps a watch's picks valid while their files are edited.
#pragma once

#include "engine/failed.h"
#include "watch/policy.h"

// Checks the targets before a watch starts, and puts ids in place of their lines, which move with
// every edit. Returns what is wrong.
ErrorList watch_picks_prepare(Arena *out, const System *system, Scope *scope, Str name_pattern);
// Takes the place of search_scan: keeps as much of the search's picks as the order names and still
// exists. It has errors only if no pick is left of an order for all targets.
void watch_picks_scan(Search *search, const WatchOrder *order);
// Moves the files that failed when they last ran to the front, and returns how many they are.
size_t watch_picks_failures_first(Arena *out, Selection *selection, const VerdictStore *store);
