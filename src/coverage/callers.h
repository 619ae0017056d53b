// Which tests of one file have to run for a function.
#pragma once

#include "coverage/functions.h"
#include "coverage/store.h"

// Why single tests cannot be named, so that the whole file counts.
typedef enum {
    WHOLE_NO,
    WHOLE_TOP_LEVEL,
    WHOLE_UNPARSED,
    WHOLE_NO_COVERAGE,
    WHOLE_NO_CALLS,
    WHOLE_UNMEASURED_SOURCE,
    WHOLE_STALE,
    WHOLE_EDITED,
    WHOLE_OVERLAP,
    WHOLE_OUTSIDE,
    WHOLE_IGNORED,
    WHOLE_UNLISTED,
    WHOLE_COUNT,
} WholeReason;

// `reach` is what the file did with one function. Sets `is_caller` for each of the
// file's callers that reached it, or may have.
WholeReason callers_mark(const PackedCalls *calls, const Reach *reach, bool *is_caller);

// The version of a file's text, or of a folder's names. VERSION_UNKNOWN where there is neither.
TextVersion input_version(const Host *host, Str path);

typedef struct {
    void *context;
    TextVersion (*of)(void *context, Str path);
} PresentVersions;

// NULL if coverage of the test file did not measure that source.
const TracedSource *trace_source(const Trace *trace, Str path);
// Whether the test file and all that it needs are as they were measured, but for `except`.
bool trace_is_current(const Trace *trace, PresentVersions versions, Str except);
