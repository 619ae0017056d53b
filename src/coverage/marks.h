// What an editor shows beside each line of a source, as the source is now.
#pragma once

#include "coverage/store.h"

typedef enum { MARK_NONE, MARK_COVERED, MARK_UNCOVERED, MARK_STALE, MARK_COUNT } Mark;

typedef Array(Mark) MarkList;

// One for each line of `text`. `layers` are a KnownFile's. The marks of other versions move with
// their lines, and are stale.
MarkList coverage_marks(Arena *out, const CoverageStore *store, Coverage layers, Str text);
