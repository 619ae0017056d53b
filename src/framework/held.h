// A program that starts its framework through an API runs the tests in its own process, where its
// set-up applies. It is held meanwhile, and the job's process only stands in for it, so all of its
// files must go to one job. See "Programs that use an API" in docs/reporters.md.
#pragma once

#include "framework/runner.h"

// In the environment of the command that such a program offers: where it waits for its job.
// That command ends with `--` and the program's files.
#define HELD_PROGRAM_SOCKET "JTR_HELD_PROGRAM"

static inline bool launch_is_held(const Launch *launch) {
    for (size_t i = 0; launch->is_observed && i < launch->env.count; i++) {
        if (str_is(launch->env.items[i].name, HELD_PROGRAM_SOCKET)) return true;
    }
    return false;
}

// The command of such a launch's job. `label` names the framework for people.
RunnerCommand held_stand_in(Arena *out, const RunnerRequest *request, const char *label);
