// What the names in tree-sitter's grammars mean for our own syntax tree.
#pragma once

#include "syntax/prescan.h"

#include <tree_sitter/api.h>

typedef enum {
    SHAPE_DROPPED, // types and comments
    SHAPE_BRANCH,
    SHAPE_LEAF,
    SHAPE_WRAPPER, // stands for its first child
    SHAPE_TOKEN,   // a keyword or sign
    SHAPE_COMMA,
} Shape;

typedef struct {
    uint8_t shape;
    uint8_t kind;
    uint16_t flag; // given to the parent
} Meaning;

typedef struct {
    const TSLanguage *language;
    Meaning *symbols;
    size_t symbol_count;
    uint8_t *fields;
} Grammar;

Grammar grammar_load(Arena *out, Dialect dialect);
