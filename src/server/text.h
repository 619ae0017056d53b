// Places in a document's text, as LSP counts them.
#pragma once

#include "base/diff.h"

typedef enum { ENCODING_UTF16, ENCODING_UTF8 } Encoding;

// Both count from 0.
typedef struct {
    uint32_t line;
    uint32_t character;
} TextPosition;

// A place past the end of its line, or of the text, is that end.
size_t text_offset(Str text, TextPosition position, Encoding encoding);
TextPosition text_position(Str text, size_t offset, Encoding encoding);
// Where the line's code ends: before its line break and any spaces, but not before `offset`.
size_t text_line_end(Str text, size_t offset);
// The first offset from `offset` on that is no space or tab.
size_t text_skip_blanks(Str text, size_t offset);

// text_change.c: where a place has gone in the text `after`, to which the diff `lines` leads. A
// place whose line is gone goes to the line that took its position.
size_t text_change_follow(DiffLineList lines, Str after, size_t offset);
