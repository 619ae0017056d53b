// The state of a running script, which script_run.c and script_report.c share.
#pragma once

#include "base/path.h"
#include "engine/active_run.h"
#include "run/interception.h"

typedef struct {
    HeldCommand *held;
    const ObservedCommand *command;
    Str lone_file;
    bool is_call; // see project/held_call.h
} Capture;

struct ScriptRun {
    ActiveRun *run;
    const PlannedScript *planned;
    const ScopePlan *scope;
    void (*on_done)(ActiveRun *run);
    Interception *interception;
    Process *process;       // NULL unless the script is running
    uv_timer_t *time_limit; // NULL unless it is running as one test, and that is limited
    bool has_timed_out;
    Array(Capture) captures;
    size_t answered;
    Array(HeldCommand *) failed; // see answer
    ActiveRun *inner;            // NULL unless one is running
    Map ran;                     // the paths that inner runs have had
    bool has_failed;             // in an inner run
    bool was_stopped;            // by jtr, because it had nothing more to run
    bool has_run_last;
    bool has_run_strays;
    StepEnd end;
};

static inline Str manifest_of(const ScriptRun *script) {
    return path_child(&script->run->arena, script->planned->script->folder, S("package.json"));
}

static inline bool names_own_test(const ScriptRun *script) {
    return script->planned->test && script->planned->test->is_named;
}

static inline size_t count_missing(const ScriptRun *script, bool only_named) {
    size_t count = 0;
    for (size_t i = 0; i < script->planned->files.count; i++) {
        const FileSelection *file = script->planned->files.items[i];
        count += (file->is_named || !only_named) && !map_get(&script->ran, file->file->path);
    }
    return count;
}

// Such a framework was started by a package's real script, since jtr could not hold the call.
static inline bool is_in_other_package(const ScriptRun *script, Capture capture) {
    return script->planned->takes_packages && capture.command && !capture.is_call &&
           !str_eq(capture.command->cwd, script->planned->script->folder);
}

// script_report.c: the script's line, how it ended, `remark`, and its output.
Str script_describe_end(const ScriptRun *script, const char *remark);
// script_report.c: emits and records an error.
void script_report_problem(ScriptRun *script, Event error);
// script_report.c: says all that is left to say when the script and its inner runs have ended.
void script_report_end(ScriptRun *script);
