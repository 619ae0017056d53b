// A "test" that runs in its shell may go into the packages below it, with variables and arguments
// that only it knows. A run of its folder therefore leaves their tests to it.
#pragma once

#include "engine/planning.h"

typedef Array(const Launch *) OuterTests;

// Such scripts in the picked folders, and those around them that call jtr. `is_part` says that
// only some of their tests will run.
OuterTests outer_tests_find(Arena *out, const RunRequest *request, const ScopePlan *scope,
                            StrList folders, bool is_part);
bool outer_tests_have(OuterTests tests, Str package);
// The outermost one, to which the launch is left; NULL for none. A named file is left only to a
// script that calls jtr.
const Launch *outer_test_of(OuterTests tests, const Launch *launch, bool is_named);
// A stray is a launch of the script's own package that the script is not seen to start. Its files
// may yet be those of a called package, so it runs after the script, with that call's variables.
bool launch_is_stray(const Script *script, const Launch *launch);
// The script of which the launch is a stray; NULL for none.
const Launch *outer_test_of_stray(OuterTests tests, const Launch *launch);
// Whether the launch is one that the script may hand over to.
bool script_may_enter(const Script *script, const Launch *launch);
