// What the two halves of the ledger share: ledger.c takes frames, and ledger_close.c settles.
#pragma once

#include "run/calls.h"
#include "run/ledger.h"
#include "run/measurements.h"
#include "run/usage.h"
#include "run/verdicts.h"

// One project's run of a file.
typedef struct {
    Str project;
    Verdicts *verdicts; // NULL once it has ended
    bool was_cut_short;
} Pass;

typedef struct {
    const FileSelection *file;
    Array(Pass *) passes;
    bool *found_ids;
    bool is_found; // a `found` frame has named it
    CallFrames calls;
} Entry;

struct Ledger {
    Arena arena;
    Arena scratch; // for one frame
    ProcessUsage *usage;
    Tally *tally; // the usage's
    const System *system;
    const Selection *selection;
    const Project *project;
    Str reporters;
    Invocation invocation;        // its files grow with the entries
    const RunnerRequest *request; // NULL without a process
    bool collects;
    bool has_predicted_files;
    bool has_searched; // a `found` frame has come
    bool has_chosen;   // and one of its files is this process's to run
    StrList found;     // all of its files
    Array(Entry *) entries;
    Map by_path;
    StrList missing_hooks;
    size_t failed_tests;
    size_t unasked_tests; // how many ran in files that were not requested
    Str unasked_path;     // the first of those files
    Measurements measurements;
    Str general_error; // the first that concerned no one file, or why the run stopped early
    bool has_filter;   // a `filter` frame has come
    bool has_begun;    // some file has
    bool has_ended;
    bool was_aborted;
    bool has_timed_out;
    bool wants_restart; // a hook is missing, and a command for an untested version can do without
    bool has_failure;   // something was reported that explains a failing exit code
    bool has_fault;
};

// The framework's name, for messages.
const char *ledger_label(const Ledger *ledger);
Pass *ledger_open_pass(Ledger *ledger, Entry *entry, Str project);
void ledger_close_pass(Ledger *ledger, Entry *entry, Pass *pass, Ending ending, Str cause);
// The process was started only in case it finds a file, `npm test` does not depend on it, and it
// has found none to run.
bool ledger_is_optional(const Ledger *ledger);
// The failure of such a process is a notice.
void ledger_note_failed_search(Ledger *ledger, Str cause);
