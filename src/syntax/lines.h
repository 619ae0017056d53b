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

Lines lines_of(Arena *out, Str text);
Position lines_position(const Lines *lines, uint32_t offset);
uint32_t lines_utf16_column(Lines *lines, Position position);
