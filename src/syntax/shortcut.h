// Most statements of a test file are `name('title', (a, b) => {…})`. Building that one shape
// directly takes a small part of the time that tree-sitter needs for it.
#pragma once

#include "syntax/outline.h"

// NULL unless the range holds exactly one such statement. `edits`, at least one, lie in it.
Node *shortcut_parse(Arena *out, Str text, uint32_t start, uint32_t end, const Edit *edits,
                     size_t edit_count);
