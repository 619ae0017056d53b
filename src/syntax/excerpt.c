#include "syntax/excerpt.h"

#include "syntax/lines.h"

static void add_piece(Excerpt *excerpt, Piece piece, Str text) {
    if (text.len == 0) return;
    piece.at = (uint32_t)excerpt->text.len;
    array_push(excerpt->scratch, &excerpt->pieces, piece);
    strbuf_add(&excerpt->text, text);
}

void excerpt_copy(Excerpt *excerpt, uint32_t start, uint32_t end) {
    add_piece(excerpt, (Piece){.start = start, .end = end, .is_copy = true},
              str_slice(excerpt->file, start, end));
}

void excerpt_add_edit(Excerpt *excerpt, Edit edit) {
    if (!edit.block || !edit.block->is_inline) {
        add_piece(excerpt, (Piece){.start = edit.start, .end = edit.end, .block = edit.block},
                  str_from(edit.text));
        return;
    }
    size_t next_edit = 0;
    excerpt_copy(excerpt, edit.start, edit.block->start);
    excerpt_add_range(excerpt, edit.block, edit.block->start, edit.block->end, &next_edit);
    excerpt_add_edit(excerpt, (Edit){edit.block->end, edit.end, "}", NULL});
}

void excerpt_add_range(Excerpt *excerpt, const Block *block, uint32_t start, uint32_t end,
                       size_t *next_edit) {
    for (; *next_edit < block->edits.count; ++*next_edit) {
        Edit edit = block->edits.items[*next_edit];
        if (edit.end > end) break;
        if (edit.start < start) continue;
        excerpt_copy(excerpt, start, edit.start);
        excerpt_add_edit(excerpt, edit);
        start = edit.end;
    }
    excerpt_copy(excerpt, start, end);
}

Piece *excerpt_piece(const Excerpt *excerpt, uint32_t at) {
    Piece *pieces = excerpt->pieces.items;
    return &pieces[count_before(pieces, excerpt->pieces.count, sizeof(Piece), (size_t)at + 1) - 1];
}

uint32_t excerpt_start_in_file(const Excerpt *excerpt, uint32_t at) {
    const Piece *piece = excerpt_piece(excerpt, at);
    return piece->is_copy ? piece->start + (at - piece->at) : piece->start;
}

uint32_t excerpt_end_in_file(const Excerpt *excerpt, uint32_t end) {
    const Piece *piece = excerpt_piece(excerpt, end ? end - 1 : 0);
    return piece->is_copy ? piece->start + (end - piece->at) : piece->end;
}
