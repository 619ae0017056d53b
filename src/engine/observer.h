// Learns from the events of one plan which tests and files the prediction lacks, and keeps them in
// the store of discover/observations.h.
#pragma once

#include "engine/search.h"
#include "os/pool.h"
#include "run/event.h"

typedef struct Observer Observer;

// `started_at` is files_now from before the search. The search and the plan must last until `done`.
// With `is_partial`, the search has not read all of its folders, so no file counts as unpredicted.
Observer *observer_new(const Search *search, const Plan *plan, int64_t started_at, bool is_partial);
// For a file that a framework has found since the plan was made.
void observer_add_file(Observer *observer, const FileSelection *file);
// Not to be called after a cancel, which ends files that have not declared all their tests.
void observer_event(Observer *observer, const Event *event);
// Updates the store on a worker, if there is anything to update, and frees the observer. `done` may
// be called at once.
void observer_finish(Observer *observer, WorkPool *pool, void (*done)(void *context),
                     void *context);
