// Shows one run's events in the terminal, as text or as lines of JSON, and writes its reports.
#pragma once

#include "cli/ci_run.h"
#include "engine/engine.h"

typedef struct RunOutput RunOutput;

// `ci` may be NULL.
RunOutput *run_output_new(Cli *cli, const Options *options, const EngineRun *run, CiRun *ci);
// EVENT_END frees the output, and gives the run's exit code.
ExitCode run_output_event(RunOutput *output, const Event *event);
void run_output_tick(RunOutput *output);

// For errors that keep a run from being asked for at all.
ExitCode run_output_refuse(Cli *cli, const Options *options, ErrorList errors);
