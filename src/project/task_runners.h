// The tasks that Turborepo and Nx put before a package's tests. It needs the workspace's lock.
#pragma once

#include "project/start.h"

typedef struct {
    StepList steps; // not yet completed; see manager_complete_step
    bool are_usual; // the root's "test" script would run them too
} TaskSteps;

// Turborepo and Nx each give one of these to their tasks. The list ends with NULL.
extern const char *const task_variables[];

TaskSteps task_runner_steps(Workspace *workspace, Folder *package, const Start *start);
// Adds the tasks for tests that the command's tool runs before those named, in the scratch arena.
void task_runner_add_needed_tests(Workspace *workspace, HandOver command, StrList *names);
