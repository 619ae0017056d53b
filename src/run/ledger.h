// The account of one process: takes its frames, and in the end answers for every file it was given.
#pragma once

#include "plan/plan.h"
#include "run/tally.h"

typedef struct Ledger Ledger;

// `reporters` is the folder of jtr's injected code. The files must outlive the ledger.
Ledger *ledger_new(Tally *tally, const Plan *plan, const Invocation *invocation, Str reporters);

// Lets coverage reports through. The process runs all of `series`, or one of its files.
void ledger_expect_coverage(Ledger *ledger, const Plan *plan, const Invocation *series);

// Lets the ledger answer a `found` frame, for which it writes the request anew.
void ledger_expect_questions(Ledger *ledger, const RunnerRequest *request);

void ledger_add_frame(Ledger *ledger, Str json);
// Something came through the channel that is not a frame.
void ledger_add_fault(Ledger *ledger, Str problem);
// Whether the framework has said that its run is over.
bool ledger_has_ended(const Ledger *ledger);
// Whether injected code has missed one of the framework's internals.
bool ledger_lacks_hook(const Ledger *ledger);

// Fails the tests that have run since before that time, and ends their files. If there were any,
// the process must be stopped, and ledger_close gives its other files to a new one.
bool ledger_time_out(Ledger *ledger, uint64_t started_before_ns, double seconds);
// The same for a process that has been silent for so long: ends the files that it has begun.
bool ledger_end_stalled_files(Ledger *ledger, double seconds);
// Of this process alone.
size_t ledger_failed_tests(const Ledger *ledger);

// How the process ended.
typedef struct {
    bool is_cancelled;
    bool never_started; // `how` is then the whole message
    bool has_failed;    // by its exit code or a signal
    Str how;            // as in "exited with code 1"
    Str last_output;
} ProcessEnd;

// Files that get another process, in one group or two.
typedef struct {
    FileSelectionList groups[2];
    bool is_untested; // see RunnerRequest.is_untested
    bool searches;    // the search has yet to be made, so it is tried again even without files
    bool are_found;   // they are the result of Invocation.only_searches, and have not been tried
    bool is_whole;    // see RunnerRequest.is_whole
} Retries;

// Settles all the other files, and frees the ledger.
Retries ledger_close(Ledger *ledger, Arena *out, ProcessEnd end);
