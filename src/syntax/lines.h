// Byte offsets as lines and columns.
#pragma once

#include "base/str.h"

// All count from 1.
typedef struct {
    uint32_t line;
    uint32_t column; // in bytes
} Position;

typedef struct {
    Str text;
    Array(uint32_t) starts;
    // The last answer of lines_utf16_column, which keeps a long line from being read over and over.
    uint32_t known_line;
    uint32_t known_offset;
    uint32_t known_units;
} Lines;

// How many of the items start before `offset`. Each is a uint32_t, or has one as its first member,
// and they are sorted by it.
static inline size_t count_before(const void *items, size_t count, size_t size, size_t offset) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (*(const uint32_t *)((const char *)items + middle * size) < offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Lines lines_of(Arena *out, Str text);
Position lines_position(const Lines *lines, uint32_t offset);
uint32_t lines_utf16_column(Lines *lines, Position position);
