#include "cli/capture.h"

#include "base/display.h"

enum { BYTES_OF_AN_END = 16 << 10, LINES_OF_AN_END = 50, LONGEST_LINE = 1000 };

static Str last_bytes(Str text) {
    return text.len > BYTES_OF_AN_END ? str_skip(text, text.len - BYTES_OF_AN_END) : text;
}

void capture_add(Capture *capture, Str text) {
    capture->head.arena = capture->tail.arena = &capture->arena;
    Str start =
        str_slice(text, 0, capture->keeps_all ? text.len : BYTES_OF_AN_END - capture->head.len);
    strbuf_add(&capture->head, start);
    Str rest = str_skip(text, start.len);
    Str end = last_bytes(rest);
    if (end.len < rest.len) {
        capture->lost += capture->tail.len + rest.len - end.len;
        capture->tail.len = 0;
    }
    strbuf_add(&capture->tail, end);
    if (capture->tail.len <= 2 * (size_t)BYTES_OF_AN_END) return;
    Str kept = last_bytes(strbuf_str(&capture->tail));
    capture->lost += capture->tail.len - kept.len;
    memmove(capture->tail.ptr, kept.ptr, kept.len);
    capture->tail.len = kept.len;
}

void capture_free(Capture *capture) {
    arena_free(&capture->arena);
    *capture = (Capture){.keeps_all = capture->keeps_all};
}

static StrList lines_of(Arena *out, Str text) {
    StrList lines = {0};
    for (Str rest = display_without_controls(out, text); rest.len > 0;)
        array_push(out, &lines, str_cut(&rest, '\n'));
    return lines;
}

static void show_lines(Page *page, StrList lines, size_t from, size_t to, size_t indent) {
    for (size_t i = from; i < to && i < lines.count; i++) {
        page_spaces(page, indent);
        page_add(page, STYLE_DIM, lines.items[i].len > 0 ? S("│ ") : S("│"));
        page_add_cut(page, STYLE_PLAIN, lines.items[i], LONGEST_LINE);
        page_end_line(page);
    }
}

void capture_show(const Capture *capture, Page *page, Arena *scratch, size_t indent) {
    Str head = strbuf_str(&capture->head);
    Str tail = strbuf_str(&capture->tail);
    StrList first = lines_of(scratch, capture->lost ? head : str_concat(scratch, head, tail));
    StrList last = capture->lost ? lines_of(scratch, tail) : first;
    if (!capture->lost && first.count <= 2 * page_limit(page, LINES_OF_AN_END)) {
        show_lines(page, first, 0, first.count, indent);
        return;
    }
    show_lines(page, first, 0, LINES_OF_AN_END, indent);
    page_spaces(page, indent);
    page_add_lines(page, STYLE_DIM, S("⋮ output left out"), 0);
    page_note_cut(page);
    size_t from = last.count > LINES_OF_AN_END ? last.count - LINES_OF_AN_END : 0;
    show_lines(page, last, from, last.count, indent);
}
