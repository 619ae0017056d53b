// The coverage reports of one process. Holds each until it is known how its test file ended.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "plan/plan.h"
#include "run/tally.h"

// Start one with the first three members.
typedef struct {
    Arena *arena;
    Tally *tally;
    const Project *project;
    bool is_wanted;
    bool is_narrowed;       // no file runs all its tests
    StrList test_paths;     // that the framework's own report is about
    Map by_pass;            // by path and project
    ReportedCoverage whole; // that report, if it has come
} Measurements;

// `series` is the invocation that this process runs all of, or one file of.
void measurements_expect(Measurements *measurements, const Plan *plan, const Invocation *series);
// `file` is NULL for a frame that names no requested file.
// For a file that the framework has found, beyond those expected.
void measurements_add_file(Measurements *measurements, const FileSelection *file);
void measurements_add_frame(Measurements *measurements, const FileSelection *file,
                            const Json *frame);
// `is_sound`: the file ended in the normal way, and nothing kept a test from running.
void measurements_end_file(Measurements *measurements, const FileSelection *file, Str project,
                           bool is_sound);
// After every file has ended.
void measurements_close(Measurements *measurements);
