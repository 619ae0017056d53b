// UTF-8, and the UTF-16 units in which JavaScript and editors count.
#pragma once

#include "base/str.h"

// Decodes the character at `*at` and moves past it. A bad byte gives U+FFFD and moves by one.
uint32_t utf8_next(Str text, size_t *at);
// Surrogates and values past U+10FFFF are written as U+FFFD.
void utf8_add(StrBuf *buffer, uint32_t code_point);
bool utf8_is_valid(Str text);
// The text itself when it is valid; otherwise a copy with U+FFFD for each bad byte.
Str utf8_repair(Arena *out, Str text);
// Normal forms C and D, in which "é" is one character or two. Bad UTF-8 is returned as it is.
Str utf8_compose(Arena *out, Str text);
Str utf8_decompose(Arena *out, Str text);
// The start of the character that holds this offset, which is clamped to the text.
size_t utf8_floor(Str text, size_t offset);
size_t utf16_length(Str text);
// The byte offset of a UTF-16 index, clamped to the text; inside a pair, that of the pair.
size_t utf16_offset(Str text, size_t units);
// Reads `\uXXXX` at `*at`, or two that make a pair, and moves past it. -1 when there is none.
int32_t utf16_read_escape(Str text, size_t *at);

// These two take for white space what JavaScript does, line ends included.
bool unicode_is_space(uint32_t code_point);
Str utf8_trim(Str text);

// 0 to 9 for digits, 10 to 35 for letters of either case, and 36 for anything else.
static inline int ascii_digit_value(char byte) {
    if (byte >= '0' && byte <= '9') return byte - '0';
    int letter = byte | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 36;
}
