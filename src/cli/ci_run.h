// What `jtr run` does for a CI system: --junit, --save-timings and annotations.
#pragma once

#include "ci/annotations.h"
#include "ci/junit.h"
#include "ci/stopwatch.h"
#include "cli/options.h"
#include "engine/planning.h"

typedef struct {
    Cli *cli;
    const Options *options;
    Str root;
    Timings saved; // what the file of --save-timings holds
    bool saves_timings;
    Stopwatch stopwatch;
    JunitReport *junit;       // NULL without --junit
    Annotations *annotations; // NULL outside GitHub Actions
} CiRun;

// Finds what is wrong with the options' files before any test runs.
Error ci_run_open(CiRun *ci, Cli *cli, const Options *options);
// To be called before the event is shown.
void ci_run_event(CiRun *ci, Arena *scratch, const Event *event, double now_ms);
// Writes the reports. False if one could not be written, which it has said.
bool ci_run_close(CiRun *ci, const RunPlan *plan);
