// What a front end asks the engine for, as a plain value. Paths are real and absolute.
#pragma once

#include "ci/shard.h"
#include "plan/path_part.h"
#include "plan/plan.h"
#include "project/attaching.h"

// The part of a request that falls to one folder.
typedef struct {
    Str folder;     // as for workspace_new
    Str settings;   // as for workspace_override
    PickList picks; // with none, the folder; and for `failed_only`, its whole workspace
    PickList excluded;
    StrList excluded_globs; // relative to the folder
    PathPartList parts;     // their files are among the picks, and a watch adds those that appear
} Scope;

// Set by the engine for a run that is a leg, or takes the place of a command in a script.
typedef struct {
    const Script *script;           // NULL without such a command
    const ObservedCommand *command; // may be NULL in the last one
    bool takes_offers;              // a named file goes to the framework even if it does not match
    bool is_last;                   // the script has ended without running some named files
    bool is_call;                   // the command is no framework's; see project/held_call.h
    bool takes_strays;     // it has the root's tests that no call has run; see outer_test_of_stray
    const struct Leg *leg; // if given, the run has only this one; see engine/legs.h
    const struct ScopePlan *outer; // NULL in any other run
} InnerRun;

// What happens after a test's verdict. The zero value reports each one as it is.
typedef struct {
    unsigned bail;    // the run stops after this many failures
    unsigned retries; // a test that fails runs again, at most this often
    unsigned repeats; // each test runs this often in all, and fails if any of its runs does
    bool fails_on_flaky;
} Control;

enum { MOST_ATTEMPTS = 9999, LONGEST_TIMEOUT_SECONDS = 999999 };

typedef struct {
    Array(Scope) scopes;
    ErrorList errors; // for the targets that the front end could not turn into picks
    bool is_strict;   // after a bad target nothing runs; otherwise the other targets still do

    // Each of these narrows the picks.
    Str name_pattern;
    bool failed_only;
    bool changed_only;  // with `related`, a file that either affects is picked
    Str changed_since;  // a commit; empty for HEAD
    PickList related;   // one with a line stands for the tests that reached that line's function
    bool reuses_passes; // a file with a clean pass on record for today's inputs does not run
    Shard shard;
    StrList timings_paths; // for balancing the shards

    Control control;
    PlanOptions options;
    InnerRun inner;
    bool skips_steps;
    bool is_further_run; // of tests that have just run, so no script's own coverage is measured
    bool only_plans;     // nothing runs, and the plan has commands that work without jtr
    bool reports_whole_coverage; // all that is stored, in place of what this run measured
} RunRequest;

// Such an inner run has no steps and no scripts.
static inline bool request_replaces_framework(const RunRequest *request) {
    return request->inner.script && !request->inner.is_call;
}

RunRequest request_copy(Arena *out, const RunRequest *request);
// The position of the scope with the innermost folder around the path, or else 0.
size_t request_scope_of(const RunRequest *request, Str path);
ErrorList errors_copy(Arena *out, ErrorList errors);
