#include "cli/test_line.h"

#include "base/display.h"
#include "cli/totals.h"
#include "run/names.h"

enum { WIDEST_TITLE = 1000 };

// A table's row can put a whole fixture in its title.
static Str shown_title(Arena *out, const Page *page, Str title) {
    Str head = display_head(title, page_limit(page, WIDEST_TITLE));
    return head.len == title.len ? title : str_concat(out, head, S("…"));
}

Str test_label(Arena *out, const Page *page, const Event *event) {
    StrList shown = {0};
    for (size_t i = 0; i < event->titles.count; i++)
        array_push(out, &shown, shown_title(out, page, event->titles.items[i]));
    Str titles = str_join(out, shown, S(" › "));
    if (event->project.len == 0) return titles;
    return str_concat(out, str_format(out, "[%.*s] ", STR_ARG(event->project)), titles);
}

void test_line_add(Page *page, Arena *scratch, Str label, const Event *event) {
    TestStatus status = event->status;
    for (size_t i = 0; i < event->titles.count; i++) {
        Str title = event->titles.items[i];
        if (!str_eq(title, shown_title(scratch, page, title))) page_note_cut(page);
    }
    size_t own_length =
        event->titles.count > 0 ? shown_title(scratch, page, array_last(&event->titles)).len : 0;
    size_t own_start = label.len > own_length ? label.len - own_length : 0;
    Style style = status_is_failure(status) ? STYLE_RED : STYLE_DIM;
    page_spaces(page, 2);
    page_add(page, status_style(status), status_mark(status));
    page_spaces(page, 1);
    page_add(page, STYLE_DIM, str_slice(label, 0, own_start));
    page_add(page, status == STATUS_PASSED ? STYLE_PLAIN : style, str_skip(label, own_start));
    if (status != STATUS_PASSED && status != STATUS_FAILED)
        page_format(page, status_style(status), " [%s]", status_name(status));
    if (event->was_running) page_add(page, STYLE_YELLOW, S(" [was running]"));
    if (event->is_flaky && event->runs < 2) page_add(page, STYLE_YELLOW, S(" [flaky]"));
    if (event->is_stale) page_add(page, STYLE_YELLOW, S(" [stale]"));
    if (event->is_cached) page_add(page, STYLE_CYAN, S(" [cached]"));
    if (!event->is_cached && event->duration_ms >= NOTABLE_DURATION_MS) {
        page_spaces(page, 2);
        page_add_duration(page, event->duration_ms);
    }
    page_end_line(page);
}
