// Narrows a list down to the fewest items that still have an effect, by trying parts of it. It is
// Zeller's delta debugging, with positions in the list for items.
#pragma once

#include "base/array.h"

#include <stdbool.h>

typedef Array(size_t) PositionList;

typedef struct {
    Arena *arena;
    PositionList kept; // these are known to have the effect
    size_t parts;
    size_t next; // below `parts` a part is tried alone, and from there on the list without it
} Narrowing;

// The whole list has the effect, and the empty one has not.
Narrowing narrowing_new(Arena *arena, size_t count);
bool narrowing_is_done(const Narrowing *narrowing);
// What to try now. It stays the same until narrowing_take.
PositionList narrowing_trial(const Narrowing *narrowing);
void narrowing_take(Narrowing *narrowing, bool has_effect);
