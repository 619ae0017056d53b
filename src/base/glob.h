// Globs as JavaScript tools read them: `*`, `**`, `?`, classes, braces, extglobs and negation.
#pragma once

#include "base/regex.h"

// With no flag a glob behaves as in minimatch and Node's `fs.glob`.
typedef enum {
    GLOB_DOT = 1,       // wildcards also match names that start with a dot
    GLOB_PICOMATCH = 2, // as in picomatch and micromatch, where `(a|b)` is a group
    GLOB_IGNORE_CASE = 4,
} GlobFlag;

// Lives wholly in its arena. Threads may match one at the same time.
typedef struct Glob Glob;

typedef struct {
    const Glob *glob; // NULL on error
    Error error;
} GlobResult;

// A leading `!` inverts the glob. A bracket that is never closed stands for itself.
GlobResult glob_compile(Arena *out, Str pattern, unsigned flags);
// The whole path must match.
RegexOutcome glob_test(const Glob *glob, Str path);
// A path that needs too much backtracking does not.
bool glob_matches(const Glob *glob, Str path);
// Whether the pattern starts with a `!` that inverts it, unlike that of `!(a|b)`.
bool glob_is_negated(Str pattern);
// False for a pattern that can only match its own text.
bool glob_has_wildcards(Str pattern);
