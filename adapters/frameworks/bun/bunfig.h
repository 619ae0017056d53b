// Reads the strings out of bunfig.toml.
#pragma once

#include "base/error.h"
#include "base/map.h"

typedef struct {
    Map strings;   // a StrList for each dotted key: its string, or those of its array
    Map places;    // for each dotted key, where in the text its last name begins each time
    bool has_test; // the table `test` is there, however the file spells that
    Error error;   // the first mistake, without a path; what the parser recovers is still read
} Bunfig;

Bunfig bunfig_parse(Arena *out, Str text);
StrList bunfig_strings(const Bunfig *bunfig, const char *key);
// The text in which these dotted keys, with spaces between them, have names that Bun ignores.
Str bunfig_without(Arena *out, const Bunfig *bunfig, Str text, Str keys);
