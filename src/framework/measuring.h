// What a framework needs so that it measures coverage, one test file at a time.
#pragma once

#include "framework/launch.h"

// The zero value is a framework without coverage.
typedef struct {
    bool is_supported;
    // Its files share their modules, so only a process of its own shows what one file loads.
    bool needs_process_per_file;
    // The package that measures for it, such as c8, and whether it has no other way.
    const char *tool;
    bool needs_tool;
    // Flags with which the user can keep some of a file's tests from running; see FlagGroup.names.
    const char *narrowing_flags;
} Measuring;

// Whether a run that asks for coverage gets any.
bool measuring_is_possible(const Measuring *measuring, const Launch *launch);
// Tells the user why it gets none.
Str measuring_why_impossible(Arena *out, const Measuring *measuring, const Launch *launch,
                             const char *label);
// The launch with the script's coverage flags among its arguments.
const Launch *measuring_launch(Arena *out, const Launch *launch);
