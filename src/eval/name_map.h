// JSON objects that map specifiers to others: which key fits a name.
#pragma once

#include "base/json.h"

typedef enum {
    // `exports` and `imports`. The longest text before a `*` wins, then the longest after it. Keys
    // that end with a slash, which Node has dropped and bundlers still read, come last.
    NAME_MAP_PACKAGE,
    // tsconfig's `paths`. The first key with the longest text before its `*`, which may be empty.
    NAME_MAP_PATHS,
    // An import map. The longest key that ends with a slash; a `*` means nothing.
    NAME_MAP_IMPORTS,
} NameMapKind;

typedef struct {
    const Json *target; // NULL if no key fits
    Str star;           // what the key's `*` stood for; `ptr` is NULL if it has none
    Str rest;           // what follows a key that ends with a slash
} NameMatch;

// A key that equals the name wins in every kind.
NameMatch name_map_find(NameMapKind kind, const Json *map, Str name);
// What one of the target's strings stands for.
Str name_match_expand(Arena *out, NameMatch match, Str text);
