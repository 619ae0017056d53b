// The include, exclude and filter options that Vitest and Rstest share.
#pragma once

#include "framework/config.h"

// A glob that matches a folder excludes all that is in it.
void patterns_exclude(ConfigReader *reader, FileSet *set, Str glob, Str origin, Str folder);
// A negated glob excludes, wherever it is in the list.
void patterns_include(ConfigReader *reader, FileSet *set, Setting include, Str folder);
// A script's argument is part of a path, unless the shell expands it first.
void patterns_filter(ConfigReader *reader, FileSet *set);
// For a project's name, in any case. Only `*` is special, and it also matches `/`.
bool patterns_match_name(ConfigReader *reader, Str pattern, Str name);
// Whether the script's --project flags leave the project in. Unless `negations_win`, `!a` only
// selects all others, so that another flag can bring `a` back.
bool patterns_select_project(ConfigReader *reader, Str name, bool negations_win);
