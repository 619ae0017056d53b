// What a run tells a front end. An event and its strings are valid only during the callback.
#pragma once

#include "plan/file_search.h"

typedef enum {
    STATUS_PASSED,
    STATUS_FAILED,
    STATUS_ERRORED,
    STATUS_SKIPPED,
    STATUS_TODO,
    STATUS_CANCELLED,
    STATUS_COUNT,
} TestStatus;

// Columns in a run's locations are the runtime's, so they count UTF-16 units.
typedef struct {
    Str function;
    Location where;
} StackFrame;

typedef struct {
    Str message; // without colours or a stack
    bool has_values;
    Str expected;
    Str actual;
    Location where; // the failing assertion; no path when it is not known
    Array(StackFrame) stack;
    Str step; // the test's own named step that failed, with those around it
} Failure;

typedef Array(Failure) FailureList;

// Evidence that a test has left, such as a screenshot. It has a path or a text.
typedef struct {
    Str name;
    Str content_type;
    Str path; // absolute
    Str text;
    Str viewer; // a command line that opens it, if an editor cannot
    Str folder; // where that command starts
} TestAttachment;

typedef Array(TestAttachment) TestAttachmentList;

typedef enum {
    EVENT_STARTED,
    EVENT_OUTPUT, // `id` is empty when the text belongs to no one test
    EVENT_RESULT,
    EVENT_ERROR,    // outside any test: a file that cannot load, a crash; it fails the run
    EVENT_NOTICE,   // worth saying but no fault, such as running more than was picked
    EVENT_COLD,     // `text` says why a process cannot be a warm one
    EVENT_FILE_END, // `path` has had all its results, from one project at least
    EVENT_COVERAGE, // a report is ready; see ReportedCoverage. Front ends do not show it as it is.
    EVENT_CALLS,    // see ReportedCalls
    // A process's search is over: `searcher` found `paths`, whether it runs them or not. These two
    // do not reach front ends.
    EVENT_FOUND,
    EVENT_DECLARED, // with PlanOptions.collect_only: a test, or with `is_suite` a suite
    EVENT_USAGE,    // a process has ended; see run/usage.h. It does not reach front ends.
    // The engine adds the rest; see engine/engine.h.
    EVENT_PLANNED,
    EVENT_ATTEMPT,    // like a result, but the test will run again
    EVENT_STEP_START, // `text` is its line
    EVENT_STEP_END,   // likewise, with its status and its duration
    EVENT_PICKED,     // `text` says which change affects `path`
    EVENT_QUEUED,     // `ids` are the listed tests of `path` that are expected to run
    EVENT_MEASURED,
    EVENT_END,
} EventKind;

typedef struct {
    size_t by_status[STATUS_COUNT];
    size_t cached;       // results of those that an earlier run gave
    size_t flaky;        // results of those that both failed and passed
    size_t errors;       // EVENT_ERRORs
    size_t setup_errors; // those of them that mean a framework could not be started
} RunTotals;

typedef enum { REPORT_ISTANBUL_JSON, REPORT_LCOV } ReportFormat;

// With the event's `path`, it is what that one test file ran in `project`: a source that the file
// loaded is in it, even if none of its functions ran, and no other source is.
// It comes at most once for a file and project, before or after the EVENT_FILE_END. A file that
// crashed or was cancelled may have none.
//
// Without a `path`, it is the framework's own report on `test_paths` together, after their
// reports. Its counts include theirs, and it may list sources that nothing loaded. Only it is sure
// to have the framework's totals: V8's branches, for one, do not add up. There may be none.
typedef struct {
    ReportFormat format;
    Str file;         // in a private folder, and gone after the callback
    Str base;         // the folder that its relative paths start from
    bool is_complete; // every test of the file ran to its end, and the counts are the file's alone
    StrList test_paths; // of a report without a `path`
} ReportedCoverage;

typedef struct ProcessUsage ProcessUsage;

typedef struct {
    uint32_t line;   // from 1
    uint32_t column; // from 0
} FunctionStart;

typedef struct {
    Str path;
    FunctionStart *starts;
    size_t count;
} CalledSource;

// The functions that the test with the event's `id` executed, in a run with coverage; without an
// `id`, those that ran outside any test of its file. They add up, and come after the results.
typedef struct {
    Array(CalledSource) sources;
    bool overlaps;    // the file's tests ran at the same time, so only the whole file counts
    bool are_unknown; // the test ran, but its calls did not come
} ReportedCalls;

typedef struct {
    EventKind kind;
    Str id;
    Str path; // the test file, absolute; empty when the event concerns no one file
    StrList titles;
    StrList ids;
    StrList paths; // real and absolute
    const Searcher *searcher;
    bool is_suite;
    uint32_t line;  // of the test in `path`, or 0
    Location where; // of an error or a notice from planning: its place in `path`
    Str project;    // the framework's name for the project that ran the test, if it has several
    Str text;       // output, or the message of an error or a notice
    Str install;   // of a notice: the command that adds a package without which coverage is missing
    Str folder;    // of a step, or of that command
    Str inspector; // of a notice: the URL at which a process waits for a debugger
    const char *debugger_type; // with `inspector`: as Debugging.type
    TestStatus status;
    bool may_be_filtered; // it was skipped in a process with a name filter of its own
    unsigned runs;        // of a repeated test: how often it ran, and how often it failed
    unsigned failed_runs;
    bool was_running; // of a result without a verdict: the test had begun
    bool is_flaky;    // passed on a retry
    bool is_final;    // it has had its retries
    bool is_serial;   // it needs the file's earlier such tests; skipped, one of them has failed
    bool is_stale;    // it is from the record of verdicts, and what it rests on has changed
    bool is_cached;   // an earlier run gave this result, for the same inputs
    bool is_from_subtests; // it failed only because they did
    bool is_setup_error;   // no test is at fault: nothing could be started, or nothing matched
    double duration_ms;
    FailureList failures;           // of a result; for an error, where it happened if that is known
    TestAttachmentList attachments; // of a result, from all its attempts
    RunTotals totals;               // so far
    ReportedCoverage coverage;
    const ReportedCalls *calls;
    ProcessUsage *usage;
} Event;

typedef struct {
    void *context;
    void (*on_event)(void *context, const Event *event);
} EventSink;
