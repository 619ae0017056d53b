// One inspection of the disk: from the paths that the system named to the test files that are due.
// All of it happens on a worker.
#pragma once

#include "watch/classifier.h"
#include "watch/file_states.h"
#include "watch/run_paths.h"
#include "watch/test_set.h"

// What lasts from one inspection to the next.
typedef struct {
    Arena arena;
    FileStates *states;
    Array(TestSet *) test_sets;
    Classifier classifier;
    RunPaths paths;
    Table deferred; // a Change for each file that the running tests may have written
    bool has_roots;
} WatchedFiles;

WatchedFiles watched_files_new(const System *system, const WatchArea *areas, size_t count);
void watched_files_free(WatchedFiles *watched);

typedef struct {
    Str path;         // as for file_states_check
    uint64_t run;     // during which it was heard of, or 0
    bool is_saved;    // by a person, says an editor
    bool is_prepared; // it was heard of while a step ran
    bool is_recheck;  // see file_states_recheck
} Hint;

// When tests ran, by the calendar's clock.
typedef struct {
    uint64_t number;
    double began_ms;
    double ended_ms;       // infinite while it goes on
    double steps_began_ms; // of the latest steps; both are 0 without any
    double steps_ended_ms; // infinite while one goes on
    bool updates_snapshots;
    bool has_recordings;
    bool has_gap; // in one of them
} RunSpan;

typedef struct {
    RunSpan spans[16]; // the latest first
} RunHistory;

typedef struct {
    Arena arena;
    Array(Hint) hints;
    RunHistory history;
    RunPaths paths; // since the last inspection; it takes them over
    bool picks_all;

    StrList folders; // to be watched
    DueList due;
    bool cancels;
    bool has_source_edit; // of a file other than a test, so steps must run again
    StrList gone;         // test files
    StrList notices;
} Inspection;

// The first inspection only finds folders, so that the first run need not wait for more.
void inspection_carry_out(Inspection *inspection, WatchedFiles *watched);
