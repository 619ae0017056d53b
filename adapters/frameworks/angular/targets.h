// Finds the targets that `ng test`, `ng run` and Nx start.
#pragma once

#include "framework/config.h"

// One project's target, with the options that apply to a start.
typedef struct {
    Str name; // as the command takes it: PROJECT, or PROJECT:TARGET
    Str builder;
    const Json *options;
    const Json *targets; // all of the project's
    Str workspace;       // the folder that the options' paths start at
    Str root;
    Str source_root;
} Target;

typedef Array(Target) TargetList;

// Whether jtr can follow the target's tests.
bool target_uses_vitest(const Target *target);
// The options of a target in angular.json or project.json under these configurations, which have
// commas between them. Without any, its default one applies.
const Json *target_options(Arena *out, const Json *target, Str configurations);
// What the reader's start runs, in the scratch arena.
TargetList targets_of_start(ConfigReader *reader);
// See Detection.is_started_by.
bool targets_start_vitest(Arena *scratch, const Host *host, Str cwd, StrList arguments);
