#include "server/text_change.h"

#include "base/diff.h"
#include "base/utf8.h"
#include "server/text.h"

struct TextChange {
    Str before;
    Str after;
    DiffLineList lines;
};

TextChange *text_change_new(Arena *arena, Str before, Str after) {
    TextChange *change = arena_new(arena, TextChange);
    *change = (TextChange){before, after, diff_lines(arena, before, after)};
    return change;
}

// The lines from `first` up to the next one that both texts have, which replace one another.
typedef struct {
    size_t first;
    size_t after_offset; // where the added ones start
} Block;

// `tail` is the rest of the place's line, which is `row` lines into the block.
static size_t follow_into_block(const TextChange *change, Block block, size_t row, Str tail,
                                size_t column) {
    size_t start = block.after_offset;
    size_t fallback = text_skip_blanks(change->after, start);
    size_t found = STR_NOT_FOUND;
    size_t added = 0;
    for (size_t i = block.first; i < change->lines.count; i++) {
        DiffLine line = change->lines.items[i];
        if (line.kind == DIFF_SAME) break;
        if (line.kind == DIFF_REMOVED) continue;
        size_t at = tail.len > 0 ? str_find(line.text, tail, 0) : STR_NOT_FOUND;
        if (at != STR_NOT_FOUND && (found == STR_NOT_FOUND || added <= row)) found = start + at;
        if (added <= row)
            fallback =
                text_skip_blanks(change->after, start + (column < line.text.len ? column : 0));
        start += line.text.len + 1;
        added++;
    }
    return found != STR_NOT_FOUND ? found : fallback;
}

static size_t follow(const TextChange *change, size_t offset) {
    size_t before = 0;
    size_t after = 0;
    Block block = {0};
    for (size_t i = 0; i < change->lines.count; i++) {
        DiffLine line = change->lines.items[i];
        if (line.kind != DIFF_ADDED && offset <= before + line.text.len) {
            size_t column = offset - before;
            if (line.kind == DIFF_SAME) return after + column;
            Str tail = str_trim(str_skip(line.text, column));
            return follow_into_block(change, block, i - block.first, tail, column);
        }
        if (line.kind != DIFF_ADDED) before += line.text.len + 1;
        if (line.kind != DIFF_REMOVED) after += line.text.len + 1;
        if (line.kind == DIFF_SAME) block = (Block){i + 1, after};
    }
    return after;
}

size_t text_change_follow(const TextChange *change, size_t offset) {
    return utf8_floor(change->after, follow(change, offset));
}
