// A test's name and its line of verdict in the terminal.
#pragma once

#include "base/page.h"
#include "run/event.h"

enum { NOTABLE_DURATION_MS = 10 };

// The project and the titles, cut as the page asks.
Str test_label(Arena *out, const Page *page, const Event *event);
void test_line_add(Page *page, Arena *scratch, Str label, const Event *event);
