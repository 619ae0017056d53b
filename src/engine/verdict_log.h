// Writes the results of one plan to the record of verdicts, each before a front end hears of it.
// Only a flood of passes is written later, at the end of the loop's turn.
#pragma once

#include "engine/search.h"
#include "engine/verdict_store.h"
#include "os/pool.h"

typedef struct VerdictLog VerdictLog;

// All that it points to must outlive the log.
typedef struct {
    const VerdictStore *store;
    const Search *search;
    const Selection *selection;
    RunStamp run;
    PlanOptions options;
} LoggedRun;

VerdictLog *verdict_log_new(LoggedRun run);
// Has a worker note now what the files import, so that the verdicts of a killed run can go stale.
void verdict_log_trace(VerdictLog *log, uv_loop_t *loop, WorkPool *pool);
// For a file that has joined the selection since.
void verdict_log_add_file(VerdictLog *log, const TestFile *file);
void verdict_log_event(VerdictLog *log, const Event *event);
// Notes what a recording says about a file's inputs. Any thread may call it.
void verdict_log_add_basis(const VerdictLog *log, Str path, BasisKind kind, Str inputs);

// `lost` is the set of files in which the run did not find a failed test that it was asked for.
typedef void VerdictLogDone(void *context, const Map *lost);

// For a traced log: settles the files on a worker, calls `done` and frees the log. `is_complete` is
// false after a cancel.
void verdict_log_finish(VerdictLog *log, bool is_complete, VerdictLogDone *done, void *context);
// The same at once, for a log that is not traced.
void verdict_log_close(VerdictLog *log, bool is_complete);
