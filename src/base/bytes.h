// Searches text sixteen bytes at a time. Bytes are compared with the compiler's vector operators;
// only finding the first match differs between SSE2, NEON and any other processor.
#pragma once

#include "base/str.h"

#if defined(__SSE2__) && !defined(BYTES_PORTABLE)
#define BYTES_SSE2
#include <emmintrin.h>
#elif defined(__ARM_NEON) && defined(__AARCH64EL__) && !defined(BYTES_PORTABLE)
#define BYTES_NEON
#include <arm_neon.h>
#endif

enum { BYTES_WIDTH = 16 };

typedef uint8_t Bytes __attribute__((vector_size(BYTES_WIDTH)));
// What comparing Bytes gives: all ones for a match, else zero.
typedef int8_t Matches __attribute__((vector_size(BYTES_WIDTH)));

// BYTES_WIDTH if there is none.
static inline size_t matches_first(Matches matches) {
#if defined(BYTES_SSE2)
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)matches) | 1U << BYTES_WIDTH);
#elif defined(BYTES_NEON)
    // Narrowing leaves four bits of each byte.
    uint64_t nibbles = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)matches, 4), 0);
    return nibbles ? (size_t)__builtin_ctzll(nibbles) / 4 : BYTES_WIDTH;
#else
    size_t first = 0;
    while (first < BYTES_WIDTH && !matches[first]) first++;
    return first;
#endif
}

static inline Matches bytes_between(Bytes bytes, uint8_t low, uint8_t high) {
    return (Matches)(bytes - low <= (uint8_t)(high - low));
}

typedef Matches BytesTest(Bytes bytes);

// The bytes from `at` on, which are fewer than BYTES_WIDTH, and zeros after them.
Bytes bytes_at_end(Str text, size_t at);

// The offset of the first byte from `at` on that passes the test, or else the text's length.
__attribute__((always_inline)) static inline size_t bytes_find(Str text, size_t at,
                                                               BytesTest *test) {
    for (; at + BYTES_WIDTH <= text.len; at += BYTES_WIDTH) {
        Bytes bytes;
        memcpy(&bytes, text.ptr + at, BYTES_WIDTH);
        size_t first = matches_first(test(bytes));
        if (first < BYTES_WIDTH) return at + first;
    }
    if (at >= text.len) return text.len;
    at += matches_first(test(bytes_at_end(text, at)));
    return at < text.len ? at : text.len;
}
