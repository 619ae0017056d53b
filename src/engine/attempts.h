// Stands between a run and its front end, for the request's Control. A run may have several rounds,
// each with a plan of its own, and this makes one result of a test's attempts in them.
#pragma once

#include "engine/engine.h"
#include "run/tally.h"

typedef struct Attempts Attempts;

// NULL if the request needs none. It lives in `arena`.
Attempts *attempts_new(Arena *arena, EngineRun *run, EventSink front_end);
EventSink attempts_sink(Attempts *attempts);
// An event as it is to be recorded: a pass after a failure is flaky, and after a bail no verdict
// counts. Returns false for one that is to be dropped.
bool attempts_amend(const Attempts *attempts, Event *event);
// The event, but a flaky pass is a failure if the request says so.
Event attempts_judge(const Attempts *attempts, const Event *event);
// If a further round is due, changes the run's request into that round's. Retries come before the
// plan's remaining scripts, which may count on earlier tests having passed.
bool attempts_begin_round(Attempts *attempts, bool has_scripts_left);
// Gives each test so far its result. What runs next is in its first round.
void attempts_end_rounds(Attempts *attempts);
// Without the failures that a retry has mended. NULL if the run's own totals are right.
const RunTotals *attempts_totals(const Attempts *attempts);
// From 0.
unsigned attempts_round(const Attempts *attempts);
