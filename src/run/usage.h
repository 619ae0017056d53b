// What one process says that its test files have used, and how those files ended. It holds only
// names; the `recording` layer digests them. See "Recording inputs" in docs/reporters.md.
#pragma once

#include "base/json.h"
#include "plan/plan.h"
#include "run/tally.h"

typedef enum {
    USE_MODULE,
    USE_SPECIFIER,
    USE_READ,
    USE_PROBED,
    USE_LISTED,
    USE_WRITTEN,
    USE_CREATED,
    USE_ABSENT,
    USE_OLDER,
    USE_TYPED,
    USE_GLOB,
    USE_VARIABLE,
    USE_PREFIX,
    USE_KIND_COUNT,
} UseKind;

typedef struct {
    StrList names[USE_KIND_COUNT]; // paths are normalized; a name may repeat
    bool lists_variables;
    Str gap;          // a clause about something that could not be followed
    StrList finished; // the projects for which the owner has said all
    StrList awaited;  // the ids of children and threads that report for themselves
} Usage;

typedef Array(const Usage *) UsageList;

typedef struct {
    Str id;
    Str project;
    TestStatus status;
    uint32_t line;
    double duration_ms;
} TestOutcome;

typedef Array(TestOutcome) TestOutcomeList;

typedef struct {
    Str path;
    Usage usage;
    TestOutcomeList outcomes;
    size_t end_count; // one for each project that ran it
    bool has_failure; // a failed test, or a flaky one
    bool has_error;   // an errored test, or an error outside its tests
} FileUsage;

typedef Array(FileUsage *) FileUsageList;

// It lasts for its EVENT_USAGE, unless it is kept.
struct ProcessUsage {
    Arena arena;
    unsigned keepers;
    Map texts; // each name, once
    Tally tally;
    Tally *outer;
    const Project *project;
    Str runtime; // the executable that really ran the tests
    Usage shared;
    FileUsageList files;
    Map by_path;
    Map parts; // the Usage of each child and thread, by its id
    bool was_cancelled;
    bool has_error; // of the process as a whole
    bool has_failure;
    bool has_searched; // everywhere in its project, and found these files
    StrList found;
    FileSelectionList selections; // of the files, once the process has ended
};

// All the process's events must go to the result's `tally`, which passes them on to `outer`.
ProcessUsage *usage_new(Tally *outer, const Project *project);
// `path` is empty for what all files share.
void usage_add_frame(ProcessUsage *usage, Str path, const Json *frame);
// Sends EVENT_USAGE and releases the usage.
void usage_close(ProcessUsage *usage, const Selection *selection, const Invocation *invocation,
                 bool is_cancelled);
// The owner's usage, then that of all the children and threads that it has started.
UsageList usage_with_parts(Arena *out, const ProcessUsage *usage, const Usage *owner);
// Why the owner's inputs are not all known, as a clause; empty if they are. `file` is NULL for
// the shared inputs.
Str usage_gap(const ProcessUsage *usage, const FileUsage *file);

// These two are for the loop's thread.
void usage_keep(ProcessUsage *usage);
void usage_release(ProcessUsage *usage);
