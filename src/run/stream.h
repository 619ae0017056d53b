// A process's stdout or stderr, cut into whole lines, in a fixed amount of memory.
#pragma once

#include "base/str.h"

// The zero value is an empty stream.
typedef struct {
    char pending[65536];
    size_t pending_length;
    size_t handed_out; // the start of `pending`, which the next call drops
    char tail[4096];
    size_t tail_length;
    bool tail_is_cut;
} OutputStream;

// Takes some of `bytes`, and returns the lines that are now complete, if any. A line too long to
// keep comes in parts, cut between characters. The result is valid until the next call.
Str stream_take(OutputStream *stream, Str *bytes);
// The last line, if it has no line break.
Str stream_flush(OutputStream *stream);
// The last few lines that were returned.
Str stream_tail(Arena *out, const OutputStream *stream);
