// How text looks in a terminal: what is safe to show, and how many cells it takes.
#pragma once

#include "base/str.h"

// Whether the text is UTF-8 with no character that moves the cursor or reorders the line.
bool display_is_plain(Str text);
// Adds the text with each such character as a visible escape, such as \n or \x1b.
void display_add(StrBuf *buffer, Str text);
// The cells that display_add's result takes.
size_t display_width(Str text);
// The longest start, or end, of the text that fits in `width` cells.
Str display_head(Str text, size_t width);
Str display_tail(Str text, size_t width);
// Without escape sequences.
Str display_without_colours(Arena *out, Str text);
// A program's own output as lines of text: no colours or cursor movements, and spaces for tabs.
Str display_without_controls(Arena *out, Str text);
Str display_expand_tabs(Arena *out, Str text);
