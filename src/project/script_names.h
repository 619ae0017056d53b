// The patterns with which one command names several scripts.
#pragma once

#include "project/script_reader.h"

typedef enum {
    NAMES_BY_PARTS,    // npm-run-all's globs, in which `:` is what `/` is in a path
    NAMES_BY_WILDCARD, // concurrently's `a*b`, less what a `(!regex)` matches
    NAMES_BY_REGEX,    // pnpm's `/regex/`
} NameSyntax;

typedef struct {
    Str text;
    NameSyntax syntax;
} NamePattern;

// In the order of the manifest. `package` may be NULL.
StrList scripts_matching(Arena *out, const Folder *package, NamePattern pattern);
