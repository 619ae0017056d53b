// Reads strings out of bunfig.toml. It knows enough TOML to step over every other value.
#pragma once

#include "base/str.h"

typedef struct {
    StrList values; // one for a string; those of an array
    bool has_table;
} BunfigValue;

// The value of `key` in the table `test`, however the file spells that.
BunfigValue bunfig_test_value(Arena *out, Str text, Str key);
