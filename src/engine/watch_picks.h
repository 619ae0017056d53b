// Keeps a watch's picks valid while their files are edited.
#pragma once

#include "engine/search.h"
#include "watch/policy.h"

// Checks the targets before a watch starts, and puts ids in place of their lines, which move with
// every edit. Returns what is wrong.
ErrorList watch_picks_prepare(Arena *out, const System *system, Scope *scope, Str name_pattern);
// Takes the place of search_scan: keeps as much of the search's picks as the order names and still
// exists. It has errors only if no pick is left of an order for all targets.
void watch_picks_scan(Search *search, const WatchOrder *order);
// The scanned files that wait until the user asks for them; see watch/postponing.h.
StrList watch_picks_postponed(const Search *search);
