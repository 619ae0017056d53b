// Numbers and texts as compact bytes, for what jtr keeps on disk. A number takes seven bits to a
// byte.
#pragma once

#include "base/str.h"

enum { PACK_MORE_DIGITS = 0x80, PACK_DIGIT_BITS = 7, PACK_LONGEST_NUMBER = 10 };

void pack_number(StrBuf *out, uint64_t number);
void pack_digest(StrBuf *out, uint64_t digest);
void pack_text(StrBuf *out, Str text);
// Leaves out the start that the text shares with the one before it.
void pack_text_after(StrBuf *out, Str text, Str before);
// Begins an empty text with room for a checksum, which `pack_seal` fills in once the rest is there.
void pack_begin_sealed(StrBuf *out);
Str pack_seal(StrBuf *out);

// Past the end, or after anything that makes no sense, it gives zeros and empty texts.
typedef struct {
    Str rest;
    bool has_failed;
} Unpacker;

// What follows the checksum. It has failed if the bytes are damaged.
Unpacker unpack_sealed(Str sealed);
void unpack_fail(Unpacker *in);

// Inline, as a cached listing reads millions.
static inline uint64_t unpack_number(Unpacker *in) {
    uint64_t number = 0;
    for (size_t i = 0; i < PACK_LONGEST_NUMBER && i < in->rest.len; i++) {
        uint8_t digit = (uint8_t)in->rest.ptr[i];
        number |= (uint64_t)(digit & (PACK_MORE_DIGITS - 1)) << (i * PACK_DIGIT_BITS);
        if (digit >= PACK_MORE_DIGITS) continue;
        in->rest = (Str){in->rest.ptr + i + 1, in->rest.len - i - 1};
        return number;
    }
    unpack_fail(in);
    return 0;
}

// A number of items that follow, each of at least one byte.
size_t unpack_count(Unpacker *in);
uint64_t unpack_digest(Unpacker *in);
// Borrowed from the packed bytes.
Str unpack_text(Unpacker *in);
Str unpack_text_after(Unpacker *in, Arena *out, Str before);
