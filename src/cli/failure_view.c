#include "cli/failure_view.h"

#include "base/display.h"
#include "base/path.h"
#include "cli/printed_values.h"
#include "os/text.h"
#include "wire/shown_command.h"

enum { MOST_MESSAGE_LINES = 60, LONGEST_MESSAGE_LINE = 1000, MOST_STACK_FRAMES = 6 };

static void add_text(Page *page, Str text, Style first_style, size_t indent) {
    size_t most = page_limit(page, MOST_MESSAGE_LINES);
    size_t count = 0;
    for (; text.len > 0; count++) {
        Str line = str_cut(&text, '\n');
        if (count >= most) continue;
        if (line.len > 0) page_spaces(page, indent);
        page_add_cut(page, count == 0 ? first_style : STYLE_PLAIN, line, LONGEST_MESSAGE_LINE);
        page_end_line(page);
    }
    if (count > most) page_add_gap(page, indent, count - most, "more line");
}

static void add_paragraph(Page *page, Str text, Style first_style) {
    add_text(page, text, first_style, FAILURE_INDENT);
    if (text.len > 0) page_end_line(page);
}

static bool is_worth_showing(Location frame, Location failure) {
    bool is_shown_above = str_eq(frame.path, failure.path) && frame.line == failure.line;
    return path_is_absolute(frame.path) && !str_contains(frame.path, S("/node_modules/")) &&
           !is_shown_above;
}

static void add_stack(Page *page, Arena *scratch, const Failure *failure) {
    size_t most = page_limit(page, MOST_STACK_FRAMES);
    size_t count = 0;
    for (size_t i = 0; i < failure->stack.count; i++) {
        StackFrame frame = failure->stack.items[i];
        if (!is_worth_showing(frame.where, failure->where) || count++ >= most) continue;
        page_spaces(page, FAILURE_INDENT);
        page_add(page, STYLE_DIM, S("at "));
        page_add_location(page, scratch, STYLE_CYAN, frame.where);
        page_spaces(page, frame.function.len > 0);
        page_add_cut(page, STYLE_DIM, frame.function, page->width);
        page_end_line(page);
    }
    if (count > most) page_add_gap(page, FAILURE_INDENT, count - most, "more call");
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
    if (message.len == 0) message = S("It failed without a message.");
    if (failure->step.len > 0) {
        page_spaces(page, FAILURE_INDENT);
        page_add(page, STYLE_DIM, S("In step: "));
        page_add(page, STYLE_BOLD, failure->step);
        page_end_line(page);
    }
    AroundValues text = has_diff ? around_printed_values(message) : (AroundValues){message, S("")};
    add_paragraph(page, text.before, STYLE_RED);
    if (has_diff) {
        diff_view_add(page, scratch, failure->expected, failure->actual, FAILURE_INDENT);
        page_end_line(page);
    }
    add_paragraph(page, text.after, STYLE_PLAIN);
    size_t length = page->text.len;
    if (failure->where.path.len > 0) add_place(page, scratch, host, failure->where);
    add_stack(page, scratch, failure);
    if (page->text.len > length) page_end_line(page);
}

static void add_viewer(Page *page, Arena *scratch, const Host *host, TestAttachment attachment) {
    StrBuf line = {.arena = scratch};
    if (!str_eq(attachment.folder, page->cwd)) {
        strbuf_add_c(&line, "cd ");
        shell_of_user(host)->add_word(&line, path_relative(scratch, page->cwd, attachment.folder));
        strbuf_add_c(&line, " && ");
    }
    strbuf_add(&line, attachment.viewer);
    page_add(page, STYLE_DIM, S("Open it: "));
    page_add_lines(page, STYLE_PLAIN, strbuf_str(&line), 0);
}

void attachments_view_add(Page *page, Arena *scratch, const Host *host,
                          TestAttachmentList attachments, size_t indent) {
    for (size_t i = 0; i < attachments.count; i++) {
        TestAttachment attachment = attachments.items[i];
        page_spaces(page, indent);
        page_add(page, STYLE_BOLD, attachment.name);
        if (attachment.path.len > 0) {
            page_spaces(page, 2);
            page_add_location(page, scratch, STYLE_CYAN, (Location){.path = attachment.path});
        }
        page_end_line(page);
        add_text(page, display_without_controls(scratch, attachment.text), STYLE_PLAIN, indent + 2);
        if (attachment.viewer.len == 0) continue;
        page_spaces(page, indent + 2);
        add_viewer(page, scratch, host, attachment);
    }
}
