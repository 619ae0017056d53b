// What the frameworks' commands have in common when they measure coverage.
#pragma once

#include "framework/config.h"
#include "framework/runner.h"

// For a framework with flags such as `--coverage.include`, which a plain `--coverage` clashes with.
// Where jtr decides on coverage, takes out the flags that turn it on or off. Turns it on in a line
// for a terminal.
void coverage_switch_dotted(Arena *out, const RunnerRequest *request, Command *command);
// Puts a program before the command's own.
void coverage_wrap(Arena *out, Command *command, StrList wrapper);
// Puts a program of the reporters' before it, which measures the command and reports on it.
void coverage_wrap_in_host(Arena *out, const RunnerRequest *request, Command *command,
                           const char *host);
// For a terminal: puts c8 or nyc, with the script's flags for it, before the command.
void coverage_wrap_in_tool(Arena *out, const Launch *launch, Command *command);
// Puts nyc before the command if it loads modules for the tests, and has it measure nothing. Does
// nothing in a run that nyc measures.
void coverage_keep_preloads(Arena *out, const RunnerRequest *request, Command *command);
// The launch's runtime, such as `node`; or the one on PATH, if the user's own command hides it.
Str coverage_runtime(const Launch *launch, Str name);
// For ConfigReader.has_thresholds, from the part of a config that has both keys. `flags` give
// thresholds too; they are as FlagGroup.names, or NULL.
bool coverage_has_thresholds(ConfigReader *reader, Value section, const char *switch_key,
                             const char *thresholds_key, const char *flags);

// For a framework without coverage of its own, which c8 or nyc measures from outside. These
// are the members of its Measuring, and what its command needs in a run with coverage.
#define MEASURED_FROM_OUTSIDE                                                                      \
    .is_supported = true, .needs_process_per_file = true,                                          \
    .tools = (const char *const[]){"c8", "nyc", NULL}, .needs_tool = true
void coverage_measure_from_outside(Arena *out, const RunnerRequest *request, Command *command);
