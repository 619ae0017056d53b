// Coverage for the terminal.
#pragma once

#include "base/page.h"
#include "coverage/model.h"

// A table with a bar and the uncovered lines for each file, and the totals. With
// `hides_untouched`, the files in which nothing ran are only counted.
void coverage_view_show(Page *page, Arena *scratch, Coverage coverage, bool hides_untouched);
