// Finds the word that a mistyped one was meant to be.
#pragma once

#include "base/str.h"

// Start one with {.typed = word}.
typedef struct {
    Str typed;
    const char *best; // NULL while no candidate is near
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
