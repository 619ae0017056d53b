// A "test" that runs in its shell may go into the packages below it, with variables and arguments
// that only it knows. A run of its folder therefore leaves their tests to it.
#pragma once

#include "engine/planning.h"

typedef Array(const Launch *) OuterTests;

// Such scripts of the picked folders. `is_part` says that only some of their tests will run.
OuterTests outer_tests_find(Arena *out, const RunRequest *request, const ScopePlan *scope,
                            StrList folders, bool is_part);
bool outer_tests_have(OuterTests tests, Str package);
// The one to which the launch is left; NULL for none.
const Launch *outer_test_of(OuterTests tests, const Launch *launch);
// Whether the launch is that of a package which the script may go into.
bool script_may_enter(const Script *script, const Launch *launch);
