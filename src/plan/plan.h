// Turns a selection into invocations of frameworks. Touches no file and starts no process.
#pragma once

#include "framework/runner.h"
#include "os/system.h"
#include "plan/file_search.h"

typedef struct {
    bool update_snapshots;
    bool coverage;     // the run sends EVENT_COVERAGE; debugging turns it off
    bool only_totals;  // no file needs coverage of its own, so files may share a process
    bool collect_only; // no test runs, and the run sends EVENT_DECLARED for each one
    unsigned jobs;     // bounds processes and their workers together; 0 leaves it to the frameworks
    unsigned bail;     // a process may stop after this many failed tests; 0 for never
    bool may_retry;    // a later run may mend a failure, which therefore must hide no other fault
    double timeout_seconds; // for each test; 0 for none
    StrList extra_args;     // for the framework, after jtr's own
    DebugMode debug;        // it implies one job
    // This many of the selection's files run to their end before any other starts.
    size_t leading_files;
    Map bound_files; // the paths of those that share a process even in a series
} PlanOptions;

// Files of one project that share a process.
typedef struct {
    const Project *project;
    Error problem; // why it cannot be started, if it cannot
    FileSelectionList files;
    NameFilter filter; // for the framework's own flags, where injected code does not select
    bool is_untested;  // see RunnerRequest.is_untested
    bool waits;        // until all invocations before it have ended
    // NULL unless the framework searches. `files` are then a prediction, and may be none.
    const Searcher *searcher;
    bool only_searches; // the process runs no file, and a series then runs those that it found
    bool is_whole;      // see RunnerRequest.is_whole
} Invocation;

typedef Array(Invocation) InvocationList;

typedef struct {
    const System *system;
    const Selection *selection;
    PlanOptions options;
    InvocationList invocations;
    ErrorList obstacles; // of the files that no framework gets: a FIFO would hang it
} Plan;

// Borrows the selection.
Plan plan_new(Arena *out, const System *system, const Selection *selection, PlanOptions options);

// Whether the project's files run one by one, each in a process, for their own coverage.
bool plan_runs_in_series(const PlanOptions *options, const Project *project);
// Whether the project's tests run with coverage.
bool plan_measures(const Plan *plan, const Project *project);
// Why they do not, although the plan asks for it; empty otherwise.
Str plan_coverage_notice(Arena *out, const Plan *plan, const Project *project);
// What the invocation's runner needs to make a command; a run adds `reporting` and `host`.
RunnerRequest plan_runner_request(Arena *out, const Plan *plan, const Invocation *invocation);

typedef struct {
    CommandList commands;                  // to be run one after another
    Array(const Invocation *) invocations; // one for each command
    ErrorList problems;                    // projects that cannot be started
    StrList notices;                       // where a command runs more than was picked
} TerminalPlan;

// Commands that work without jtr: the framework's own flags and output, and no temporary file.
TerminalPlan plan_for_terminal(Arena *out, const Plan *plan);
// Adds those of a further plan. No problem or notice is added twice, here or by the next two.
void terminal_plan_add(Arena *out, TerminalPlan *terminal, const Plan *plan);
void terminal_plan_add_problem(Arena *out, TerminalPlan *terminal, Error problem);
void terminal_plan_add_notice(Arena *out, TerminalPlan *terminal, Str notice);
