// Statuses and their counts, as people see them.
#pragma once

#include "front/page.h"
#include "run/event.h"

Str status_mark(TestStatus status);
Style status_style(TestStatus status);

size_t tally_total(const RunTotals *totals);
// The status that stands for them all: the worst, or else passed if any test did.
TestStatus tally_verdict(const RunTotals *totals);
// Adds "1 failed · 2 passed", as far as it fits in `width` cells. Returns the cells used.
size_t tally_add(Page *page, const RunTotals *totals, size_t width);
