// Text on its way to a person. All that is added is made safe for a terminal, so the only control
// characters on a page are its own colours and line ends.
#pragma once

#include "base/error.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_DIM,
    STYLE_BOLD,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_MAGENTA,
    STYLE_CYAN,
    STYLE_BOLD_RED,
    STYLE_BOLD_GREEN,
    STYLE_BOLD_YELLOW,
    STYLE_MARKED_RED,
    STYLE_MARKED_GREEN,
} Style;

typedef struct {
    StrBuf text;
    bool has_color;
    size_t width;   // what long lines of code and values are cut to
    Str cwd;        // what paths are relative to
    bool shows_all; // nothing is cut or left out
    bool *has_cut;  // becomes true when something is; may be NULL
} Page;

// An empty page with the same settings.
Page page_like(Arena *out, const Page *model);

void page_add(Page *page, Style style, Str text);
// For short labels and numbers; it cuts what is longer.
__attribute__((format(printf, 3, 4))) void page_format(Page *page, Style style, const char *format,
                                                       ...);
void page_spaces(Page *page, size_t count);
void page_end_line(Page *page);
// Cuts the text to `width` cells with an ellipsis, and returns the cells used.
size_t page_add_within(Page *page, Style style, Str text, size_t width);
// The limit itself, or no limit on a page that shows all.
size_t page_limit(const Page *page, size_t limit);
void page_note_cut(const Page *page);
// As page_add_within, for text that a page which shows all must have whole.
void page_add_cut(Page *page, Style style, Str text, size_t width);
// Adds and ends each line; those after the first are indented.
void page_add_lines(Page *page, Style style, Str text, size_t indent);
// As file:line:column, which terminals and editors can open.
void page_add_location(Page *page, Arena *scratch, Style style, Location where);
// These end their lines.
void page_add_error(Page *page, Arena *scratch, Error error);
void page_add_note(Page *page, Arena *scratch, Error note);
// "1 test", "2 tests".
void page_add_count(Page *page, Style style, size_t count, const char *noun);
// A line that stands for what is left out: "⋮ 2 more lines".
void page_add_gap(Page *page, size_t indent, size_t count, const char *noun);
void page_add_duration(Page *page, double milliseconds);

// The part of a long line that fits in a width, around the byte that matters.
typedef struct {
    size_t start;
    size_t end;
} Excerpt;

// Leaves room for an ellipsis on each side that is cut.
Excerpt excerpt_around(Str line, size_t focus, size_t width);
