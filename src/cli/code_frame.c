#include "cli/failure_view.h"

#include "base/display.h"
#include "base/utf8.h"

enum { LINES_AROUND = 2, NARROWEST_CODE = 20 };

typedef struct {
    Page *page;
    Arena *scratch;
    size_t indent;
    int digits;
    size_t width; // left for the code
} Frame;

static void add_gutter(Frame *frame, uint32_t line, bool is_focus) {
    page_spaces(frame->page, frame->indent);
    page_add(frame->page, is_focus ? STYLE_BOLD_RED : STYLE_PLAIN, is_focus ? S("> ") : S("  "));
    // A precision of 0 prints no digit for the caret's line, which has the number 0.
    page_format(frame->page, STYLE_DIM, "%*.0u │", frame->digits, line);
}

static void add_neighbour(Frame *frame, uint32_t line, Str text) {
    add_gutter(frame, line, false);
    page_spaces(frame->page, text.len > 0);
    page_add_within(frame->page, STYLE_DIM, display_expand_tabs(frame->scratch, text),
                    frame->width);
    page_end_line(frame->page);
}

static void add_focus(Frame *frame, Location where, Str source_line) {
    Page *page = frame->page;
    size_t offset = utf16_offset(source_line, where.column ? where.column - 1 : 0);
    size_t focus = display_expand_tabs(frame->scratch, str_slice(source_line, 0, offset)).len;
    Str text = display_expand_tabs(frame->scratch, source_line);
    Excerpt shown = excerpt_around(text, focus, frame->width);
    add_gutter(frame, where.line, true);
    page_spaces(page, 1);
    if (shown.start > 0) page_add(page, STYLE_DIM, S("…"));
    page_add(page, STYLE_PLAIN, str_slice(text, shown.start, shown.end));
    if (shown.end < text.len) page_add(page, STYLE_DIM, S("…"));
    page_end_line(page);
    if (where.column == 0) return;
    add_gutter(frame, 0, false);
    page_spaces(page, 1 + (shown.start > 0) + display_width(str_slice(text, shown.start, focus)));
    page_add(page, STYLE_BOLD_RED, S("^"));
    page_end_line(page);
}

void code_frame_add(Page *page, Arena *scratch, Str source, Location where, size_t indent) {
    uint32_t first = where.line > LINES_AROUND ? where.line - LINES_AROUND : 1;
    StrList lines = {0};
    Str rest = source;
    for (uint64_t line = 1; rest.len > 0 && line <= (uint64_t)where.line + LINES_AROUND; line++) {
        Str text = str_cut(&rest, '\n');
        text.len -= str_ends_with(text, S("\r"));
        if (line >= first) array_push(scratch, &lines, text);
    }
    if (where.line == 0 || first + lines.count <= where.line) return;

    Frame frame = {.page = page, .scratch = scratch, .indent = indent};
    frame.digits = (int)str_format(scratch, "%zu", first + lines.count - 1).len;
    size_t gutter = indent + (size_t)frame.digits + strlen(">  | ");
    frame.width = page->width > gutter + NARROWEST_CODE ? page->width - gutter : NARROWEST_CODE;
    frame.width = page_limit(page, frame.width);
    for (uint32_t i = 0; i < lines.count; i++) {
        if (first + i == where.line)
            add_focus(&frame, where, lines.items[i]);
        else
            add_neighbour(&frame, first + i, lines.items[i]);
    }
}
