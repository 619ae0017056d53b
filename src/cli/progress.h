// The live lines at the foot of a terminal. The cursor rests on an empty line above them, so that
// they can be erased whatever a resize, a key or the end of the program has done since.
#pragma once

#include "base/page.h"
#include "os/terminal.h"
#include "run/event.h"

enum { PROGRESS_MOST_TESTS = 5 };

typedef struct {
    Str file;
    Str label;
    double elapsed_ms;
} RunningTest;

typedef struct {
    RunTotals totals;
    size_t expected;
    double elapsed_ms;
    bool is_stopping;
    size_t running_count;
    RunningTest running[PROGRESS_MOST_TESTS]; // the oldest of them
} Progress;

// The cursor must be at the start of an empty line.
void progress_draw(Page *page, Arena *scratch, const Progress *progress, TerminalSize size);
void progress_erase(Page *page);
