// Errors that belong to no test file, such as a framework that cannot start or a step that fails.
// The record keeps each under the folder whose tests it hit, as the error's one title.
#pragma once

#include "engine/verdict_store.h"
#include "framework/launch.h"

// The error may have a place, as in a config. `variables` are further ones whose secrets the
// message may hold.
void problem_record(const VerdictStore *store, RunStamp run, Str folder, Error error,
                    VariableList variables);

typedef struct {
    RunStamp run;
    StrList ran;     // the files that got a result other than `errored`
    StrList covered; // the folders and files that it was asked for
} CleanRun;

// Drops the problems that a later run, which had none, has got past.
void problems_clear(const VerdictStore *store, CleanRun run);
