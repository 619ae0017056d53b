// Gathers from a run's events which functions each test executed.
#pragma once

#include "coverage/calls.h"
#include "run/usage.h"

// Start one with the first two members.
typedef struct {
    Arena *arena;
    const Host *host;
    Map logs;       // CallLog, by test path
    Map indexes;    // the nodes of each file by id, by test path
    Map real_paths; // by the path as it was reported
    Map inputs;     // by test path: the set of the paths that its tests looked at
} CallCollector;

// A source that no longer exists is left out.
ReportedCalls calls_with_real_paths(CallCollector *collector, Arena *out, ReportedCalls reported);
// Takes an EVENT_CALLS about `file`.
void call_collector_add(CallCollector *collector, const TestFile *file, const Event *event);
// Takes what a process's files have used inside `root`, other than installed packages.
void call_collector_add_usage(CallCollector *collector, Str root, const ProcessUsage *usage);
