// What a framework needs so that it measures coverage, one test file at a time.
#pragma once

#include "framework/launch.h"

// The zero value is a framework without coverage.
typedef struct {
    bool is_supported;
    // Its files share their modules, so only a process of its own shows what one file loads.
    bool needs_process_per_file;
    // The packages that can measure for it, such as c8, up to a NULL. The one that the script
    // starts with is used; or with `needs_tool` and none there, the first that is installed.
    const char *const *tools;
    bool needs_tool;
    const char *serial_tool; // under this one, too, each file needs a process
    // Flags with which the user can keep some of a file's tests from running; see FlagGroup.names.
    const char *narrowing_flags;
} Measuring;

// Whether a run that asks for coverage gets any.
bool measuring_is_possible(const Measuring *measuring, const Launch *launch);
// Whether its files then run one by one, each in a process.
bool measuring_needs_series(const Measuring *measuring, const Launch *launch);
// Whether this package is installed and measures for the launch.
bool measuring_uses(const Launch *launch, const char *tool);
// Tells the user why a run gets no coverage.
Str measuring_why_impossible(Arena *out, const Measuring *measuring, const Launch *launch,
                             const char *label);
// The launch with the script's coverage flags among its arguments.
const Launch *measuring_launch(Arena *out, const Launch *launch);
