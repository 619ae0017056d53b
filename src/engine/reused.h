// Takes from a plan what earlier runs make needless: files that have a clean pass on record for
// today's inputs, and searches that would find nothing new.
#pragma once

#include "engine/request.h"
#include "run/tally.h"
#include "run/usage.h"

typedef struct ScopePlan ScopePlan;

typedef struct {
    FileSelectionList files;
    Array(TestOutcomeList) outcomes; // for each file
    Map reasons;                     // a Str by path: why each of the other files runs
} Reused;

// To be called once the scope's selection has only what is started directly.
void reused_take_from(Arena *out, ScopePlan *scope, const RunRequest *request);
// Sends the events of the scope's reused files, and forgets their earlier failures.
void reused_report(Arena *arena, const ScopePlan *scope, Tally *tally);
