// From a watch's order to what a front end plans.
#pragma once

#include "front/failed_store.h"
#include "front/search.h"
#include "watch/policy.h"

// In place of search_scan: keeps as much of the search's picks as the order names and still exists.
// It has errors only if no pick is left of an order for all targets.
void order_scan(Search *search, const WatchOrder *order);
// Moves the files that failed when they last ran to the front, and returns how many they are.
size_t failures_first(Arena *out, Selection *selection, const FailedStore *store);
