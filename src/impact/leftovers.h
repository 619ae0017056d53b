// What a module leaves in memory for the other test files of its process: the members of shared
// objects that it assigns, and does not put back.
#pragma once

#include "syntax/tokens.h"

// The name of a hook that is called outside any bracket.
#define LEFTOVER_HOOK "a root hook"

typedef struct {
    Str name;   // as the module writes it: "process.env.MODE"
    Str word;   // by which other code refers to it; empty if it need not be named
    Str module; // the specifier of the import that it belongs to; may be empty
    Str value;  // the literal that is assigned, as it is written; otherwise empty
    // Its name is computed, or it belongs to an import. The code under test does that to fill its
    // own objects.
    bool is_loose;
    bool is_at_load; // whoever imports the module gets it
    bool is_mock;    // all of `module` has been replaced
} Leftover;

typedef Array(Leftover) LeftoverList;

// The result borrows from the tokens' text.
LeftoverList leftovers_find(Arena *out, const Tokens *tokens);
// Adds copies of those that the list lacks.
void leftovers_merge(Arena *out, LeftoverList *list, LeftoverList more);
