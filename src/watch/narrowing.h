// From a watch's order to what a front end plans.
#pragma once

#include "front/failed_store.h"
#include "plan/selection.h"
#include "watch/policy.h"

// As much of `picks` as lies in the due files that still exist.
PickList picks_within(Arena *out, PickList picks, DueList files);
// An edit can rename or remove a watched test. Its file then stands in for it.
PickList picks_that_last(Arena *out, PickList picks, TestFileList files);
// Moves the files that failed when they last ran to the front, and returns how many they are.
size_t failures_first(Arena *out, Selection *selection, const FailedStore *store);
