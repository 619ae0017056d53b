// Sorts the files of a plan by what their scripts need: steps first, the real shell, or a name.
#pragma once

#include "engine/legs.h"
#include "engine/request.h"

typedef struct ScopePlan ScopePlan;

// A script that is started in its shell, after the tests that need none; or a leg.
typedef struct {
    const Script *script;
    bool skips_steps;
    size_t scope;
    StepList steps;
    FileSelectionList files;   // that it is predicted to run
    const FileSelection *test; // the script's own test, if that was picked
    bool is_whole;             // no target or filter narrows its run
    bool takes_packages;       // the tests of the packages inside its folder are left to it
    bool has_script_tests; // some of those are scripts, which only its own exit code can tell of
    bool has_strays;       // see outer_test_of_stray
    const Leg *leg;        // in place of the script
    bool is_unsharded;     // this shard runs all of it
} PlannedScript;

typedef struct {
    StepList steps; // before any test
    Array(PlannedScript *) scripts;
    ErrorList notes;
} ScriptPlan;

// Takes from the scope's selection, and from its search, all that must not be started directly.
void script_plan_add(Arena *out, ScriptPlan *plan, const RunRequest *request, size_t index,
                     ScopePlan *scope);
// The steps and script tests as commands for a terminal, to go before the frameworks' commands.
// A debugger gets none of them.
void script_plan_show(Arena *out, const ScriptPlan *plan, bool is_for_debugger,
                      TerminalPlan *terminal);
