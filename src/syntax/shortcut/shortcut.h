// This parser is frozen: fix its faults, but leave new syntax to tree-sitter.
// It builds the tree of everyday statements directly, in a small part of tree-sitter's time. It
// knows only unambiguous, valid syntax, and gives the nodes that parser.c would. For anything else
// it gives up, and the statement goes to tree-sitter.
#pragma once

#include "syntax/prescan.h"

typedef struct {
    Node *statements;
    bool is_taken;
} Shortcut;

// Reads `text` from `start` to its end. `edits` are those of the block that lie in that range.
Shortcut shortcut_parse(Arena *out, Str text, uint32_t start, Dialect dialect, const Edit *edits,
                        size_t edit_count);
