// Reads a command of Turborepo or Nx. The caller holds the workspace's lock.
#pragma once

#include "project/start.h"

bool command_is_task_runner(WordList words);
// `nx run web:test` and `turbo run web#test` with a filter for the project. Any other command
// stays.
WordList task_call_spell_out(Arena *out, WordList words);
// Whether the tool puts the tests of other packages before those that the command selects.
bool task_call_needs_other_packages(Workspace *workspace, HandOver command);
// A line that runs the command's other tasks, as in `turbo run build test`; empty if they only
// check.
Str task_call_rest(Workspace *workspace, HandOver command);
