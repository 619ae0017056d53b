#include "cli/failure_view.h"

#include "base/diff.h"

enum {
    CONTEXT_LINES = 3,
    LONGEST_UNFOLDED_GAP = 2,
    MOST_LINES_OF_A_SIDE = 30,
    ENOUGH_LINES = 60,
    // A long line may wrap, up to this many cells, before it is cut.
    LONGEST_LINE = 200,
};

typedef struct {
    Page *page;
    DiffLineList diff;
    size_t indent;
    size_t shown;
} DiffView;

static const struct {
    const char *sign;
    Style style;
    Style marked;
} LOOKS[] = {
    [DIFF_SAME] = {"  ", STYLE_DIM, STYLE_DIM},
    [DIFF_REMOVED] = {"- ", STYLE_GREEN, STYLE_MARKED_GREEN},
    [DIFF_ADDED] = {"+ ", STYLE_RED, STYLE_MARKED_RED},
};

static bool continues_character(Str text, size_t at) {
    return at < text.len && (text.ptr[at] & 0xC0) == 0x80;
}

static bool has_word(Str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (!strchr(" \t\"',:;[]{}()", text.ptr[i])) return true;
    }
    return false;
}

// What lies between the start and the end that the two lines share.
static Excerpt changed_part(Str line, Str other) {
    size_t shorter = size_min(line.len, other.len);
    size_t head = 0;
    while (head < shorter && line.ptr[head] == other.ptr[head]) head++;
    while (head > 0 && continues_character(line, head)) head--;
    size_t tail = 0;
    while (head + tail < shorter &&
           line.ptr[line.len - 1 - tail] == other.ptr[other.len - 1 - tail])
        tail++;
    while (tail > 0 && continues_character(line, line.len - tail)) tail--;
    // Marking all of a line says nothing, unless it has nothing else to be seen by.
    bool shares_text =
        has_word(str_slice(line, 0, head)) || has_word(str_skip(line, line.len - tail));
    bool is_all_new = !shares_text && has_word(line);
    return (Excerpt){head, is_all_new ? head : line.len - tail};
}

static size_t clamp(size_t at, Excerpt range) {
    if (at < range.start) return range.start;
    return at > range.end ? range.end : at;
}

static void add_line(DiffView *view, DiffLine line, Excerpt changed) {
    Page *page = view->page;
    Style style = LOOKS[line.kind].style;
    Excerpt shown = excerpt_around(line.text, changed.start, page_limit(page, LONGEST_LINE));
    if (shown.end - shown.start < line.text.len) page_note_cut(page);
    size_t start = clamp(changed.start, shown);
    size_t end = clamp(changed.end, shown);
    page_spaces(page, view->indent);
    page_add(page, style, str_from(LOOKS[line.kind].sign));
    if (shown.start > 0) page_add(page, STYLE_DIM, S("…"));
    page_add(page, style, str_slice(line.text, shown.start, start));
    page_add(page, LOOKS[line.kind].marked, str_slice(line.text, start, end));
    page_add(page, style, str_slice(line.text, end, shown.end));
    if (shown.end < line.text.len) page_add(page, STYLE_DIM, S("…"));
    page_end_line(page);
    view->shown++;
}

// The lines of one kind that start at an index.
static DiffLineList stretch_at(const DiffView *view, size_t at, DiffKind kind) {
    DiffLineList stretch = {.items = view->diff.items + at};
    while (at + stretch.count < view->diff.count && stretch.items[stretch.count].kind == kind)
        stretch.count++;
    return stretch;
}

static size_t add_shared(DiffView *view, size_t at) {
    DiffLineList same = stretch_at(view, at, DIFF_SAME);
    size_t head = at > 0 ? CONTEXT_LINES : 0;
    size_t tail = at + same.count < view->diff.count ? CONTEXT_LINES : 0;
    bool folds = same.count > head + tail + page_limit(view->page, LONGEST_UNFOLDED_GAP);
    for (size_t i = 0; i < same.count; i++) {
        if (!folds || i < head || i >= same.count - tail)
            add_line(view, same.items[i], (Excerpt){0});
        else if (i == head)
            page_add_gap(view->page, view->indent, same.count - head - tail, "equal line");
    }
    return same.count;
}

static void add_side(DiffView *view, DiffLineList side, DiffLineList other) {
    size_t most = page_limit(view->page, MOST_LINES_OF_A_SIDE);
    for (size_t i = 0; i < side.count && i < most; i++) {
        Excerpt changed = {0};
        if (i < other.count) changed = changed_part(side.items[i].text, other.items[i].text);
        add_line(view, side.items[i], changed);
    }
    if (side.count > most)
        page_add_gap(view->page, view->indent, side.count - most, "more changed line");
}

static size_t add_change(DiffView *view, size_t at) {
    DiffLineList removed = stretch_at(view, at, DIFF_REMOVED);
    DiffLineList added = stretch_at(view, at + removed.count, DIFF_ADDED);
    add_side(view, removed, added);
    add_side(view, added, removed);
    return removed.count + added.count;
}

void diff_view_add(Page *page, Arena *scratch, Str expected, Str actual, size_t indent) {
    DiffView view = {
        .page = page, .diff = diff_lines_to_show(scratch, expected, actual), .indent = indent};
    page_spaces(page, indent);
    page_add(page, LOOKS[DIFF_REMOVED].style, S("- expected"));
    page_spaces(page, 2);
    page_add(page, LOOKS[DIFF_ADDED].style, S("+ actual"));
    page_end_line(page);
    page_end_line(page);
    size_t at = 0;
    while (at < view.diff.count && view.shown < page_limit(page, ENOUGH_LINES))
        at += view.diff.items[at].kind == DIFF_SAME ? add_shared(&view, at) : add_change(&view, at);
    size_t changes_left = 0;
    for (; at < view.diff.count; at++) changes_left += view.diff.items[at].kind != DIFF_SAME;
    if (changes_left > 0) page_add_gap(page, indent, changes_left, "more changed line");
}
