// Cuts a script into the pieces that a shell runs one after another.
#pragma once

#include "project/words.h"

typedef enum {
    SEGMENT_SIMPLE,   // one command
    SEGMENT_GROUP,    // a script in parentheses
    SEGMENT_COMPOUND, // a pipeline, a condition, a loop, or commands with `||` between them
} SegmentKind;

typedef struct {
    SegmentKind kind;
    Str text;
    Str separator; // what follows it: `&&`, `&`, `;` or a line break; empty at the end
} Segment;

// Takes the next segment from `script`. Its text is empty at the end.
Segment segment_next(Arena *scratch, const Environment *environment, Str *script);
// Whether the text opens with a parenthesis or a keyword such as `if`.
bool segment_starts_nested(Str text);
