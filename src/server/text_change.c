
#include "base/utf8.h"
#include "server/text.h"

// The lines from `first` up to the next one that both texts have, which replace one another.
typedef struct {
    size_t first;
    size_t after_offset; // where the added ones start
} Hunk;

// `tail` is the rest of the place's line, which is `row` lines into the hunk.
static size_t follow_into_hunk(DiffLineList lines, Str after, Hunk hunk, size_t row, Str tail,
                               size_t column) {
    size_t start = hunk.after_offset;
    size_t fallback = text_skip_blanks(after, start);
    size_t found = STR_NOT_FOUND;
    size_t added = 0;
    for (size_t i = hunk.first; i < lines.count; i++) {
        DiffLine line = lines.items[i];
        if (line.kind == DIFF_SAME) break;
        if (line.kind == DIFF_REMOVED) continue;
        size_t at = tail.len > 0 ? str_find(line.text, tail, 0) : STR_NOT_FOUND;
        if (at != STR_NOT_FOUND && (found == STR_NOT_FOUND || added <= row)) found = start + at;
        if (added <= row)
            fallback = text_skip_blanks(after, start + (column < line.text.len ? column : 0));
        start += line.text.len + 1;
        added++;
    }
    return found != STR_NOT_FOUND ? found : fallback;
}

size_t text_change_follow(DiffLineList lines, Str after, size_t offset) {
    size_t old_at = 0;
    size_t new_at = 0;
    Hunk hunk = {0};
    for (size_t i = 0; i < lines.count; i++) {
        DiffLine line = lines.items[i];
        if (line.kind != DIFF_ADDED && offset <= old_at + line.text.len) {
            size_t column = offset - old_at;
            if (line.kind == DIFF_SAME) return utf8_floor(after, new_at + column);
            Str tail = str_trim(str_skip(line.text, column));
            return utf8_floor(after,
                              follow_into_hunk(lines, after, hunk, i - hunk.first, tail, column));
        }
        if (line.kind != DIFF_ADDED) old_at += line.text.len + 1;
        if (line.kind != DIFF_REMOVED) new_at += line.text.len + 1;
        if (line.kind == DIFF_SAME) hunk = (Hunk){i + 1, new_at};
    }
    return after.len;
}
