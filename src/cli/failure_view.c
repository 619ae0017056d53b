#include "cli/failure_view.h"

#include "base/display.h"
#include "base/path.h"
#include "os/text.h"

enum { MOST_MESSAGE_LINES = 60, LONGEST_MESSAGE_LINE = 1000, MOST_STACK_FRAMES = 6 };

// Assertion libraries go on to print the values themselves, starting with one of these.
static const char *const VALUE_HEADINGS[] = {
    "Expected: ", "- Expected", "Snapshot: ", "- Snapshot", "+ actual - expected", NULL};

static Str without_values(Str message) {
    Str rest = message;
    (void)str_cut(&rest, '\n');
    while (rest.len > 0 && !str_starts_with_any(rest, VALUE_HEADINGS)) (void)str_cut(&rest, '\n');
    return str_trim(str_slice(message, 0, message.len - rest.len));
}

static void add_message(Page *page, Str message) {
    if (message.len == 0) message = S("It failed without a message.");
    size_t count = 0;
    for (; message.len > 0; count++) {
        Str line = str_cut(&message, '\n');
        if (count >= MOST_MESSAGE_LINES) continue;
        if (line.len > 0) page_spaces(page, FAILURE_INDENT);
        page_add_within(page, count == 0 ? STYLE_RED : STYLE_PLAIN, line, LONGEST_MESSAGE_LINE);
        page_end_line(page);
    }
    if (count > MOST_MESSAGE_LINES)
        page_add_gap(page, FAILURE_INDENT, count - MOST_MESSAGE_LINES, "more line");
    page_end_line(page);
}

static bool is_worth_showing(Location frame, Location failure) {
    bool is_shown_above = str_eq(frame.path, failure.path) && frame.line == failure.line;
    return path_is_absolute(frame.path) && !str_contains(frame.path, S("/node_modules/")) &&
           !is_shown_above;
}

static void add_stack(Page *page, Arena *scratch, const Failure *failure) {
    size_t shown = 0;
    for (size_t i = 0; i < failure->stack.count && shown < MOST_STACK_FRAMES; i++) {
        StackFrame frame = failure->stack.items[i];
        if (!is_worth_showing(frame.where, failure->where)) continue;
        page_spaces(page, FAILURE_INDENT);
        page_add(page, STYLE_DIM, S("at "));
        page_add_location(page, scratch, STYLE_CYAN, frame.where);
        page_spaces(page, frame.function.len > 0);
        page_add_within(page, STYLE_DIM, frame.function, page->width);
        page_end_line(page);
        shown++;
    }
}

static void add_place(Page *page, Arena *scratch, const Host *host, Location where) {
    page_spaces(page, FAILURE_INDENT);
    page_add_location(page, scratch, STYLE_CYAN, where);
    page_end_line(page);
    if (!path_is_absolute(where.path)) return;
    FileResult source = host_read_text(host, scratch, where.path);
    if (!source.error.code) code_frame_add(page, scratch, source.text, where, FAILURE_INDENT);
}

void failure_view_add(Page *page, Arena *scratch, const Host *host, const Failure *failure) {
    bool has_diff = failure->has_values && !str_eq(failure->expected, failure->actual);
    Str message = str_trim(display_without_controls(scratch, failure->message));
    add_message(page, has_diff ? without_values(message) : message);
    if (has_diff) {
        diff_view_add(page, scratch, failure->expected, failure->actual, FAILURE_INDENT);
        page_end_line(page);
    }
    size_t length = page->text.len;
    if (failure->where.path.len > 0) add_place(page, scratch, host, failure->where);
    add_stack(page, scratch, failure);
    if (page->text.len > length) page_end_line(page);
}
