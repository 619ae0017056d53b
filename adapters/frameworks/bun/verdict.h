// A test's line in Bun's report, such as `(pass) cart > adds (attempt 2) [0.12ms]`.
#pragma once

#include "base/str.h"

// What Bun prints for a hook, or for a test without a title.
#define UNNAMED S("(unnamed)")

typedef enum { VERDICT_NONE, VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP, VERDICT_TODO } VerdictKind;

typedef struct {
    VerdictKind kind;
    Str before; // what a program has left on the line, without a line break
    Str text;   // all that follows the kind
    Str name;   // the text without the notes at its end
    double duration_ms;
    bool was_retried;
} Verdict;

// The first verdict in a text without colours, from the byte `from` on.
Verdict verdict_find(Str text, size_t from);
