// The state of sorting one scope's files, which script_plan.c and script_notes.c share.
#pragma once

#include "base/path.h"
#include "engine/outer_tests.h"

typedef struct {
    Str reason;
    size_t files;
    bool is_too_old;
} LeftOut;

typedef struct {
    Arena *out;
    ScriptPlan *plan;
    const RunRequest *request;
    size_t index;
    ScopePlan *scope;
    StrList folders;  // that were picked
    StrList searched; // these, and the one in which a part of a path was looked for
    OuterTests outer_tests;
    ProjectPointers preparers;   // those whose steps this run has
    Array(PlannedScript *) legs; // those that have something to run
    bool is_nested;              // this jtr was started by a step or a script of another
    Array(LeftOut) left_out;
    StrList left_out_commands;
    bool drops_thresholds;
} Sorter;

static inline bool picks_folder(const Sorter *sorter, Str folder) {
    return path_is_inside_any(folder, sorter->folders);
}

static inline bool runs_whole_folder(const Sorter *sorter, Str folder) {
    const RunRequest *request = sorter->request;
    return picks_folder(sorter, folder) && !request->name_pattern.len &&
           (sorter->scope->is_open_ended || (request->only_plans && !request->options.debug.is_on));
}

static inline bool is_passed_over(const Sorter *sorter, const Launch *launch) {
    return launch->passed_over_by.len &&
           path_is_inside_any(launch->passed_over_by, sorter->searched) &&
           (launch->script || launch->problem.code || !sorter->request->skips_steps);
}

// script_notes.c: notes what the run leaves out of the launch's script.
void script_notes_add(Sorter *sorter, const Launch *launch);
// script_notes.c: counts a file that runs only when it is named.
void script_notes_leave_out(Sorter *sorter, const Launch *launch);
// script_notes.c: adds all of that to the plan's notes.
void script_notes_finish(const Sorter *sorter);
