// Finds the lines that only look like Bun's report, as a child's or an error's message can. What
// follows them gives them away, so lines are held from a doubtful one up to the next test or hook.
#pragma once

#include "base/regex.h"
#include "frameworks/bun/declared.h"

typedef struct {
    Str text;
    Str plain;       // without colours; empty if the line cannot be of the report
    bool is_foreign; // it is not Bun's
} HeldLine;

// Start one with the first three members.
typedef struct {
    const Declarations *declared;
    const Regex *ending; // the first line of what Bun prints after the last test
    const Regex *summary;
    Arena arena;
    Array(HeldLine) lines;
    bool names_later_test; // a verdict is about a test that may yet start
} Lookalikes;

// Returns whether the line is held.
bool lookalikes_hold(Lookalikes *held, Str text, Str plain);
// Sets `is_foreign`. `is_last` says that Bun's own summary may be among the lines.
void lookalikes_mark(Lookalikes *held, bool is_last);
void lookalikes_clear(Lookalikes *held);
