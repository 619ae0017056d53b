// Shows the lines of a run's files one file after another, although the files run side by side.
#pragma once

#include "cli/capture.h"
#include "run/event.h"

typedef struct {
    Str path;
    Str name; // relative to the current folder
    RunTotals totals;
    double duration_ms;
    Page lines; // those of its tests that have not been shown yet
    Capture output;
    bool is_pending; // it has something to show
    bool has_ended;
    bool has_failed;
} FileState;

// Start one with the members down to `is_quiet`.
typedef struct {
    Arena *arena;
    Arena *scratch;
    Page *page;
    bool shows_tests; // a line for each test, not for each file
    bool is_quiet;    // neither

    bool has_shown_lines;
    Array(FileState *) pending;
    FileState *current; // the one file whose tests are shown as they end
} FileQueue;

// The file has something to show.
void file_queue_add(FileQueue *queue, FileState *file);
// Adds to the page all that is ready.
void file_queue_show(FileQueue *queue, bool is_run_over);
