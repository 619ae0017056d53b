#include "base/page.h"

#include "base/display.h"
#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const STYLE_CODES[] = {
    [STYLE_DIM] = "\x1b[2m",           [STYLE_BOLD] = "\x1b[1m",
    [STYLE_RED] = "\x1b[31m",          [STYLE_GREEN] = "\x1b[32m",
    [STYLE_YELLOW] = "\x1b[33m",       [STYLE_MAGENTA] = "\x1b[35m",
    [STYLE_CYAN] = "\x1b[36m",         [STYLE_BOLD_RED] = "\x1b[1;31m",
    [STYLE_BOLD_GREEN] = "\x1b[1;32m", [STYLE_BOLD_YELLOW] = "\x1b[1;33m",
    [STYLE_MARKED_RED] = "\x1b[7;31m", [STYLE_MARKED_GREEN] = "\x1b[7;32m",
};

Page page_like(Arena *out, const Page *model) {
    Page page = *model;
    page.text = (StrBuf){.arena = out};
    return page;
}

void page_add(Page *page, Style style, Str text) {
    bool is_styled = page->has_color && style != STYLE_PLAIN && text.len > 0;
    if (is_styled) strbuf_add_c(&page->text, STYLE_CODES[style]);
    display_add(&page->text, text);
    if (is_styled) strbuf_add(&page->text, S("\x1b[0m"));
}

void page_format(Page *page, Style style, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    if (length > 0) page_add(page, style, str_from(text));
}

void page_spaces(Page *page, size_t count) {
    for (size_t i = 0; i < count; i++) strbuf_add_byte(&page->text, ' ');
}

void page_end_line(Page *page) {
    strbuf_add_byte(&page->text, '\n');
}

size_t page_add_within(Page *page, Style style, Str text, size_t width) {
    if (width == 0) return 0;
    bool fits = display_head(text, width).len == text.len;
    Str shown = fits ? text : display_head(text, width - 1);
    page_add(page, style, shown);
    if (!fits) page_add(page, STYLE_DIM, S("…"));
    return display_width(shown) + !fits;
}

void page_add_lines(Page *page, Style style, Str text, size_t indent) {
    page_add(page, style, str_cut(&text, '\n'));
    page_end_line(page);
    while (text.len > 0) {
        Str line = str_cut(&text, '\n');
        if (line.len > 0) page_spaces(page, indent);
        page_add(page, style, line);
        page_end_line(page);
    }
}

void page_add_location(Page *page, Arena *scratch, Style style, Location where) {
    StrBuf text = {.arena = scratch};
    bool is_file = path_is_absolute(where.path);
    strbuf_add(&text, is_file ? path_relative(scratch, page->cwd, where.path) : where.path);
    if (where.line) strbuf_format(&text, ":%u", where.line);
    if (where.line && where.column) strbuf_format(&text, ":%u", where.column);
    page_add(page, style, strbuf_str(&text));
}

static void add_labelled(Page *page, Arena *scratch, Style style, Str label, Error error) {
    page_add(page, style, label);
    page_spaces(page, 1);
    if (error.where.path.len > 0) {
        page_add_location(page, scratch, STYLE_CYAN, error.where);
        page_add(page, STYLE_PLAIN, S(": "));
    }
    page_add_lines(page, STYLE_PLAIN, error.message, label.len + 1);
}

void page_add_error(Page *page, Arena *scratch, Error error) {
    add_labelled(page, scratch, STYLE_BOLD_RED, S("error:"), error);
}

void page_add_note(Page *page, Arena *scratch, Error note) {
    add_labelled(page, scratch, STYLE_BOLD_YELLOW, S("note:"), note);
}

void page_add_count(Page *page, Style style, size_t count, const char *noun) {
    page_format(page, style, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

size_t page_limit(const Page *page, size_t limit) {
    return page->shows_all ? SIZE_MAX / 4 : limit;
}

void page_note_cut(const Page *page) {
    if (page->has_cut) *page->has_cut = true;
}

void page_add_cut(Page *page, Style style, Str text, size_t width) {
    width = page_limit(page, width);
    if (display_head(text, width).len < text.len) page_note_cut(page);
    page_add_within(page, style, text, width);
}

void page_add_gap(Page *page, size_t indent, size_t count, const char *noun) {
    page_note_cut(page);
    page_spaces(page, indent);
    page_add(page, STYLE_DIM, S("⋮ "));
    page_add_count(page, STYLE_DIM, count, noun);
    page_end_line(page);
}

void page_add_duration(Page *page, double milliseconds) {
    if (milliseconds < 999.5) {
        page_format(page, STYLE_DIM, "%.0fms", milliseconds > 0 ? milliseconds : 0);
    } else if (milliseconds < 59950) {
        page_format(page, STYLE_DIM, "%.1fs", milliseconds / 1000);
    } else {
        unsigned seconds = milliseconds < 1e12 ? (unsigned)((milliseconds + 500) / 1000) : 0;
        page_format(page, STYLE_DIM, "%um %02us", seconds / 60, seconds % 60);
    }
}

Excerpt excerpt_around(Str line, size_t focus, size_t width) {
    if (display_head(line, width).len == line.len) return (Excerpt){0, line.len};
    if (focus > line.len) focus = line.len;
    size_t start = 0;
    if (display_head(line, width * 3 / 4).len < focus)
        start = focus - display_tail(str_slice(line, 0, focus), width / 3).len;
    return (Excerpt){start, start + display_head(str_skip(line, start), width - 2).len};
}
