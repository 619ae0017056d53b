// Cuts a stream of bytes into LSP messages, each a header and a body.
#pragma once

#include "base/str.h"

enum { MESSAGE_LIMIT = 64 << 20 };

// The zero value is empty. It must not move once it holds bytes.
typedef struct {
    Arena arena;
    StrBuf bytes;
    size_t start;       // of the bytes not yet taken
    size_t body_length; // once its header has been read
    bool has_header;
    size_t to_skip;  // of a body that is refused
    bool is_in_junk; // it has been reported, and goes on until the next good header
} Framer;

typedef enum {
    FRAME_INCOMPLETE,
    FRAME_MESSAGE,
    FRAME_BAD_HEADER,
    FRAME_TOO_LARGE,
    FRAME_BAD_CHARSET,
} FrameKind;

// The bytes may be cut anywhere.
void framer_add(Framer *framer, Str bytes);
// `body` is valid until the next framer_add.
FrameKind framer_next(Framer *framer, Str *body);
void framer_free(Framer *framer);
