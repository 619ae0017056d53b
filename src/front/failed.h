// `--failed`: learns from each run what failed, and picks it again.
#pragma once

#include "front/catalog.h"
#include "front/failed_store.h"
#include "front/search.h"
#include "run/event.h"

// In place of search_scan: reads and picks what failed, within the search's picks if it has any.
void failed_scan(Search *search, const FailedStore *store);

// Start one with {.arena, .catalog}.
typedef struct {
    Arena *arena;
    Catalog *catalog;
    FailedList failed;
    size_t setup_errors; // which are no file's fault
    Map outcomes;        // by id, or by path for an error outside any test
} FailedLog;

void failed_log_event(FailedLog *log, const Event *event);
// Updates what the run has settled, and keeps the rest. `is_complete` is false after a cancel.
void failed_log_save(FailedLog *log, const FailedStore *store, const Selection *selection,
                     bool is_complete);
