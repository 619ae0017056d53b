// What `jtr run` does for a CI system: --shard, --junit, timings and annotations.
#pragma once

#include "ci/annotations.h"
#include "ci/junit.h"
#include "ci/stopwatch.h"
#include "cli/options.h"

typedef struct {
    Cli *cli;
    const Options *options;
    Str root;
    Timings timings;
    Timings saved; // what the file of --save-timings holds
    bool saves_timings;
    Stopwatch stopwatch;
    Map share;                // the paths of the shard's files
    JunitReport *junit;       // NULL without --junit
    Annotations *annotations; // NULL outside GitHub Actions
} CiRun;

// Finds what is wrong with the options' files before any test runs. It must be closed either way.
Error ci_run_open(CiRun *ci, Cli *cli, const Options *options, Str root);
// `files` are all that the targets name, before anything that could differ between machines has
// narrowed them.
void ci_run_split(CiRun *ci, TestFileList files);
// Leaves out the files of other shards.
void ci_run_narrow(const CiRun *ci, Selection *selection);
// To be called before the event is shown.
void ci_run_event(CiRun *ci, Arena *scratch, const Event *event, double now_ms);
void ci_run_note_times(CiRun *ci, const Selection *selection);
// Writes the reports. False if one could not be written, which it has said.
bool ci_run_close(CiRun *ci);
