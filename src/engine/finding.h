// What a diagnosis has found out, and how every front end says it.
#pragma once

#include "run/event.h"
#include "wire/rerun.h"

typedef enum {
    FINDING_NONE,   // no test could be examined, or the diagnosis was cancelled
    FINDING_PASSES, // in every run
    FINDING_FAILS_ALONE,
    FINDING_FLAKY,       // alone, in some of its runs
    FINDING_AFTER,       // it fails only with the `others`
    FINDING_WITHOUT,     // it passes only with them
    FINDING_UNEXPLAINED, // it failed only among other tests, and not every time
} FindingKind;

static inline const char *finding_name(FindingKind kind) {
    static const char *const names[] = {[FINDING_NONE] = "none",
                                        [FINDING_PASSES] = "passes",
                                        [FINDING_FAILS_ALONE] = "failsAlone",
                                        [FINDING_FLAKY] = "flaky",
                                        [FINDING_AFTER] = "failsAfter",
                                        [FINDING_WITHOUT] = "failsWithout",
                                        [FINDING_UNEXPLAINED] = "unexplained"};
    return names[kind];
}

// A test; or, without an id, a file.
typedef struct {
    Str path;
    Str id;
    StrList titles;
    uint32_t line;
} Suspect;

typedef Array(Suspect) SuspectList;

typedef struct {
    FindingKind kind;
    Suspect test; // it has no id if no test has failed
    FailureList failures;
    unsigned runs; // of the test alone
    unsigned failed_runs;
    SuspectList others;
    bool is_fewest; // no one of the others can be left out
    double timeout_seconds;
    ErrorList errors; // without a finding, the first says why, unless it was cancelled
    bool is_cancelled;
    Catalog *catalog; // of the last run, which had the test and the others
} Finding;

// The `others` are to follow it.
Str finding_sentence(Arena *out, const Finding *finding);
// A line for the shell that shows the failure. The finding must have a test.
Str finding_command(Arena *out, const Finding *finding, const Rerun *rerun);
