// Statuses and their counts, as people see them.
#pragma once

#include "base/page.h"
#include "run/event.h"

Str status_mark(TestStatus status);
Style status_style(TestStatus status);

size_t totals_count(const RunTotals *totals);
// The status that stands for them all: the worst, or else passed if any test did.
TestStatus totals_verdict(const RunTotals *totals);
// Adds "1 failed · 2 passed", as far as it fits in `width` cells. Returns the cells used.
size_t totals_add(Page *page, const RunTotals *totals, size_t width);
