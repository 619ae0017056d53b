// Keeps what the processes of one plan have used, as recordings for later runs.
#pragma once

#include "engine/verdict_log.h"
#include "os/pool.h"
#include "run/event.h"

typedef struct UsageCollector UsageCollector;

// The search, the plan and the log must outlive it. NULL if the run has nothing to record.
UsageCollector *usage_collector_new(const Search *search, const Plan *plan, int64_t started_at,
                                    WorkPool *pool, const VerdictLog *log);
void usage_collector_event(UsageCollector *collector, const Event *event);
// Stores the recordings on a worker, calls `done` and frees the collector.
void usage_collector_finish(UsageCollector *collector, void (*done)(void *context), void *context);
