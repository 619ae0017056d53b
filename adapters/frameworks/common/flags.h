// The flags of a script that apply to some runs only.
#pragma once

#include "framework/runner.h"

// The script's flags for this run. `search_flags` choose among files, so they apply only to a
// search. The runner's flags for an update stay only if they hold one back, as `--update=none`
// does.
StrList flags_for_run(Arena *out, const Runner *runner, const RunnerRequest *request,
                      const char *search_flags);
// For a framework whose flag for an update is a boolean: leaves at most one such flag, at the end.
// In a run injected code turns an update on, so a framework that it cannot reach updates nothing.
StrList flags_with_plain_update(Arena *out, const Runner *runner, const RunnerRequest *request,
                                StrList flags);
// Takes the reporters out of `flags`, and names them in JTR_SCRIPT_REPORTERS. Only injected code
// can tell which of them write to the terminal.
StrList flags_pass_reporters(Arena *out, Command *command, StrList flags);
// Gives injected code a list, as JSON in a variable.
void flags_pass_list(Arena *out, Command *command, Str variable, StrList list);
// The script's flags and then the user's, before any `--` of the script's and the words after it.
StrList flags_before_separator(Arena *out, const RunnerRequest *request);
// A file as an argument of a framework that takes globs.
Str flags_file_as_glob(Arena *out, Str file);
