// Takes from a plan what earlier runs make needless: files that have a clean pass on record for
// today's inputs, and searches that would find nothing new.
#pragma once

#include "engine/request.h"
#include "engine/verdict_file.h"
#include "run/tally.h"
#include "run/usage.h"

typedef struct ScopePlan ScopePlan;

typedef struct {
    FileSelectionList files;
    Array(TestOutcomeList) outcomes; // for each file
    StrList inputs;                  // likewise, packed for the record of verdicts
    Map reasons;                     // a Str by path: why each of the other files runs
} Reused;

// To be called once the scope's selection has only what is started directly.
void reused_take_from(Arena *out, ScopePlan *scope, const RunRequest *request);
// Sends the events of the scope's reused files, and records their verdicts.
void reused_report(const ScopePlan *scope, RunStamp run, Tally *tally);
