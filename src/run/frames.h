// Puts together the frames that several writers send through one channel.
#pragma once

#include "base/str.h"

enum { FRAME_LIMIT = 64 << 20 };

typedef struct PartialFrame PartialFrame;

// Set the first three members; the rest start as zero.
typedef struct {
    void *context;
    void (*on_frame)(void *context, Str json);
    void (*on_fault)(void *context, Str problem);

    char line[4096];
    size_t line_length;
    bool line_is_too_long;
    PartialFrame *partials;
} FrameDecoder;

// The bytes may be cut anywhere.
void frame_decoder_add(FrameDecoder *decoder, Str bytes);
// Drops the frames whose writers died before finishing them.
void frame_decoder_free(FrameDecoder *decoder);
