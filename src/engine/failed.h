// Learns from each run what failed, and picks it again. A failed test that can no longer be found
// may only have another title now, so its whole file takes its place.
#pragma once

#include "engine/failed_store.h"
#include "engine/search.h"
#include "run/event.h"
#include "tree/catalog.h"

// Takes the place of search_scan: reads and picks what failed, within the search's picks if it has
// any. With `trusts_titles`, a test that is not listed is picked by its title, and not by its file.
void failed_scan(Search *search, const FailedStore *store, bool trusts_titles);
// The files that have a failure on record, as a set.
Map failed_files(Arena *out, const FailedStore *store);

// Start one with {.arena, .catalog}.
typedef struct {
    Arena *arena;
    Catalog catalog;
    FailedList failed;
    Map outcomes; // by id, or by path for an error outside any test
} FailedLog;

void failed_log_event(FailedLog *log, const Event *event);
// Updates what the run has settled, and keeps the rest. `is_complete` is false after a cancel.
// Returns the set of files in which the run did not find a failed test that it was asked for.
Map failed_log_save(FailedLog *log, const FailedStore *store, const Selection *selection,
                    bool is_complete);
