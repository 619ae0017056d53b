// Follows Bun's files and tests as report.c reads of them, and sends the frames.
#pragma once

#include "framework/runner.h"
#include "frameworks/bun/declared.h"

// Start one with the first three members.
typedef struct {
    Arena *arena;
    const RunnerRequest *request;
    FrameSink sink;
    Arena scratch; // for one line
    Str file;      // empty before the first, and in one that is left out
    Map begun;     // the paths of the files so far
    Declarations declared;
    DeclaredList running;
    StrBuf early_output; // of the hooks before a test that is not known yet
    StrBuf printed;      // the text from what may be the start of an error
    StrBuf earlier;      // the same, from before the running test's latest attempt
    StrBuf unclaimed;    // the last lines that may explain a failure without an error
    Declared *failed;    // a test or hook whose failure waits for Bun's note on the next line
    Verdict failure;
    bool file_has_error;
    bool has_failure;
    StrList outcomes; // JSON, for reporters/bun/snapshots.cjs
} Tracker;

// Ends the file before it. `path` is empty for a file that is left out.
void tracker_begin_file(Tracker *tracker, Str path);
void tracker_declare(Tracker *tracker, const Json *list);
void tracker_start(Tracker *tracker, Declared *test);
// Text that is known to be the tests' own.
void tracker_add_output(Tracker *tracker, Str text, bool is_early);
// Text that is Bun's or another program's. `plain` is the same without colours.
void tracker_add_unmarked(Tracker *tracker, Str text, Str plain);
void tracker_judge(Tracker *tracker, Declared *test, Verdict verdict);
// `verdict` is a failure that Bun has printed for the hook of a suite.
void tracker_fail_hook(Tracker *tracker, Verdict verdict);
// Call it for each line before all else. Returns whether the line was the note on a failure.
bool tracker_take_note(Tracker *tracker, Str line);
// Shows what was taken for an error, and was none.
void tracker_release_text(Tracker *tracker);
// An error outside any test, as Bun has printed it.
void tracker_add_fault(Tracker *tracker, Str text);
// Adds the running file's outcome to the others, and returns them all.
Str tracker_outcomes(Tracker *tracker);
void tracker_end_file(Tracker *tracker, bool has_run_all);
void tracker_free(Tracker *tracker);
