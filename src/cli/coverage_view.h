// Coverage for the terminal. For what a store holds, pass coverage_snapshot_load(…).coverage.
#pragma once

#include "coverage/model.h"
#include "front/page.h"

// A table with a bar and the uncovered lines for each file, and the totals.
void coverage_view_show(Page *page, Arena *scratch, Coverage coverage);
// The `coverage` event of --json, as one line.
void coverage_view_json(StrBuf *out, Arena *scratch, Str cwd, Coverage coverage);
