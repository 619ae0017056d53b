// A few lines of source around a place, with a caret under it.
#pragma once

#include "base/page.h"

// The column counts UTF-16 units; with 0 there is no caret. A line past the end adds nothing.
void code_frame_add(Page *page, Arena *scratch, Str source, Location where, size_t indent);
