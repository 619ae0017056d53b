// The text that the parser is shown for part of a file, and the way back to the file's offsets.
#pragma once

#include "syntax/prescan.h"

typedef struct {
    uint32_t at; // in the excerpt
    uint32_t start;
    uint32_t end;
    bool is_copy;
    bool is_claimed; // the parser read its `{}` as a block
    Block *block;
} Piece;

typedef struct {
    Str file;
    StrBuf text;
    Arena *scratch;
    Array(Piece) pieces;
} Excerpt;

// Adds a range of the file as it is.
void excerpt_copy(Excerpt *excerpt, uint32_t start, uint32_t end);
void excerpt_add_edit(Excerpt *excerpt, Edit edit);
// Adds a range of a block with its edits applied, starting the search for them at `*next_edit`.
void excerpt_add_range(Excerpt *excerpt, const Block *block, uint32_t start, uint32_t end,
                       size_t *next_edit);

Piece *excerpt_piece(const Excerpt *excerpt, uint32_t at);
uint32_t excerpt_start_in_file(const Excerpt *excerpt, uint32_t at);
uint32_t excerpt_end_in_file(const Excerpt *excerpt, uint32_t end);
