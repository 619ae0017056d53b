// Learns from a run's events how long each file took.
#pragma once

#include "ci/timings.h"
#include "plan/selection.h"
#include "run/event.h"

// Start one with {.arena}.
typedef struct {
    Arena *arena;
    Map files;
} Stopwatch;

void stopwatch_event(Stopwatch *stopwatch, const Event *event, double now_ms);
// Sets the times of the selection's files that ran whole.
void stopwatch_save(const Stopwatch *stopwatch, const Selection *selection, Timings *timings);
