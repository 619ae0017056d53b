// One process of a framework, from its private folder and channel to its last verdict.
#pragma once

#include "run/ledger.h"
#include "run/warm.h"

#include <uv.h>

typedef struct Job Job;

typedef struct {
    uv_loop_t *loop;
    Tally *tally;
    const Plan *plan;
    Invocation invocation;
    const Invocation *whole; // `invocation`, or that of all the series
    Series series;
    unsigned workers; // 0 for the framework's own choice
    WarmPool *warm;   // may be NULL
    void *context;
    // Called once, from the loop. The Job is gone afterwards, and the retries with it.
    void (*on_done)(void *context, Retries retries);
} JobOptions;

// NULL if it could not be started: its files are then settled, and `on_done` is not called.
Job *job_start(const JobOptions *options);
// Whether its framework has been told to stop at as many failures as it has had.
bool job_is_bailing(const Job *job);
void job_cancel(Job *job);
void job_pause(Job *job, bool is_paused);
