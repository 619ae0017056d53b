// Myers' greedy algorithm, between the lines that the texts share at their starts and ends.
#include "base/diff.h"

#include <stddef.h>

enum { MOST_EDITS = 1000, MOST_STRETCHES = 20 };

typedef struct {
    Str *lines;
    bool *is_kept;
    ptrdiff_t count;
} Side;

static Side split_lines(Arena *out, Str text) {
    ptrdiff_t count = 1;
    for (size_t i = 0; i < text.len; i++) count += text.ptr[i] == '\n';
    Side side = {arena_new_array(out, Str, (size_t)count),
                 arena_new_array(out, bool, (size_t)count), count};
    for (ptrdiff_t i = 0; i < count; i++) side.lines[i] = str_cut(&text, '\n');
    return side;
}

static Side after_lines(Side side, ptrdiff_t count) {
    return (Side){side.lines + count, side.is_kept + count, side.count - count};
}

static void keep_shared_ends(Side *a, Side *b) {
    while (a->count > 0 && b->count > 0 && str_eq(a->lines[0], b->lines[0])) {
        a->is_kept[0] = b->is_kept[0] = true;
        *a = after_lines(*a, 1);
        *b = after_lines(*b, 1);
    }
    while (a->count > 0 && b->count > 0 && str_eq(a->lines[a->count - 1], b->lines[b->count - 1]))
        a->is_kept[--a->count] = b->is_kept[--b->count] = true;
}

// `reach[edits][diagonal]` is how many lines of `a` that many edits get through, where the
// diagonal is the lines of `a` less the lines of `b`.
typedef ptrdiff_t *Reach[MOST_EDITS + 1];

static bool last_edit_adds(Reach reach, ptrdiff_t edits, ptrdiff_t diagonal) {
    const ptrdiff_t *before = reach[edits - 1];
    return diagonal == -edits || (diagonal != edits && before[diagonal - 1] < before[diagonal + 1]);
}

static ptrdiff_t after_last_edit(Reach reach, ptrdiff_t edits, ptrdiff_t diagonal) {
    if (edits == 0) return 0;
    return last_edit_adds(reach, edits, diagonal) ? reach[edits - 1][diagonal + 1]
                                                  : reach[edits - 1][diagonal - 1] + 1;
}

static void keep_path(Side a, Side b, Reach reach, ptrdiff_t edits, ptrdiff_t diagonal) {
    for (; edits >= 0; edits--) {
        for (ptrdiff_t x = after_last_edit(reach, edits, diagonal); x < reach[edits][diagonal]; x++)
            a.is_kept[x] = b.is_kept[x - diagonal] = true;
        if (edits > 0) diagonal += last_edit_adds(reach, edits, diagonal) ? 1 : -1;
    }
}

// Returns false, with `reach` full, if that takes too many edits.
static bool keep_shortest_path(Arena *scratch, Side a, Side b, Reach reach) {
    for (ptrdiff_t edits = 0; edits <= MOST_EDITS; edits++) {
        reach[edits] = arena_new_array(scratch, ptrdiff_t, (size_t)(2 * edits + 1)) + edits;
        for (ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
            ptrdiff_t x = after_last_edit(reach, edits, diagonal);
            while (x < a.count && x - diagonal < b.count &&
                   str_eq(a.lines[x], b.lines[x - diagonal]))
                x++;
            reach[edits][diagonal] = x;
            if (x < a.count || x - diagonal < b.count) continue;
            keep_path(a, b, reach, edits, diagonal);
            return true;
        }
    }
    return false;
}

// Moves both sides to the end of the path that got furthest. False if none passed an equal line.
static bool keep_furthest_path(Side *a, Side *b, Reach reach) {
    const ptrdiff_t *last = reach[MOST_EDITS];
    ptrdiff_t best = 0;
    ptrdiff_t most_lines = MOST_EDITS;
    for (ptrdiff_t diagonal = -MOST_EDITS; diagonal <= MOST_EDITS; diagonal += 2) {
        ptrdiff_t x = last[diagonal];
        ptrdiff_t y = x - diagonal;
        if (x > a->count || y > b->count || x + y <= most_lines) continue;
        best = diagonal;
        most_lines = x + y;
    }
    if (most_lines == MOST_EDITS) return false;
    keep_path(*a, *b, reach, MOST_EDITS, best);
    *a = after_lines(*a, last[best]);
    *b = after_lines(*b, last[best] - best);
    return true;
}

static void keep_shared_middle(Side a, Side b, int stretches) {
    ScopedArena scratch = {0};
    Reach reach;
    while (!keep_shortest_path(&scratch, a, b, reach) && --stretches > 0 &&
           keep_furthest_path(&a, &b, reach))
        arena_reset(&scratch);
}

static DiffLineList diff_in_stretches(Arena *out, Str before, Str after, int stretches) {
    ScopedArena scratch = {0};
    Side a = split_lines(&scratch, before);
    Side b = split_lines(&scratch, after);
    Side a_middle = a;
    Side b_middle = b;
    keep_shared_ends(&a_middle, &b_middle);
    keep_shared_middle(a_middle, b_middle, stretches);

    DiffLineList diff = {0};
    for (ptrdiff_t x = 0, y = 0; x < a.count || y < b.count;) {
        if (x < a.count && !a.is_kept[x]) {
            array_push(out, &diff, (DiffLine){DIFF_REMOVED, a.lines[x++]});
        } else if (y < b.count && !b.is_kept[y]) {
            array_push(out, &diff, (DiffLine){DIFF_ADDED, b.lines[y++]});
        } else {
            array_push(out, &diff, (DiffLine){DIFF_SAME, a.lines[x++]});
            y++;
        }
    }
    return diff;
}

DiffLineList diff_lines(Arena *out, Str before, Str after) {
    return diff_in_stretches(out, before, after, 1);
}

DiffLineList diff_lines_to_show(Arena *out, Str before, Str after) {
    return diff_in_stretches(out, before, after, MOST_STRETCHES);
}
