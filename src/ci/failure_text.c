#include "ci/failure_text.h"

#include "base/path.h"
#include "base/utf8.h"

Str event_test_name(Arena *out, const Event *event) {
    Str titles = str_join(out, event->titles, S(" > "));
    if (event->project.len == 0) return titles;
    return str_concat(out, str_format(out, "[%.*s] ", STR_ARG(event->project)), titles);
}

static void add_part(StrBuf *text, const char *before, Str part, size_t most_bytes) {
    if (part.len == 0) return;
    if (text->len > 0) strbuf_add_byte(text, '\n');
    strbuf_add_c(text, before);
    size_t end = utf8_floor(part, most_bytes);
    strbuf_add(text, str_slice(part, 0, end));
    if (end < part.len) strbuf_add_c(text, "… " CUT_ADVICE);
}

static void add_frame(StrBuf *text, Str folder, StackFrame frame) {
    Str path = frame.where.path;
    if (path.len == 0) return;
    if (path_is_absolute(path)) path = path_relative(text->arena, folder, path);
    strbuf_format(text, "\n    at %.*s%s%.*s:%u", STR_ARG(frame.function),
                  frame.function.len ? " (" : "", STR_ARG(path), frame.where.line);
    if (frame.where.column) strbuf_format(text, ":%u", frame.where.column);
    if (frame.function.len) strbuf_add_byte(text, ')');
}

// The frameworks' own frames would bury the few that matter.
static void add_stack(StrBuf *text, const Failure *failure, Str folder, size_t most_bytes) {
    size_t before = text->len;
    for (size_t i = 0; i < failure->stack.count; i++) {
        StackFrame frame = failure->stack.items[i];
        if (path_is_absolute(frame.where.path) &&
            !str_contains(frame.where.path, S("/node_modules/")))
            add_frame(text, folder, frame);
        if (text->len >= most_bytes) break;
    }
    if (text->len == before) add_frame(text, folder, (StackFrame){.where = failure->where});
}

// The messages of many matchers end with both values, which need not follow a second time.
static bool ends_with_values(Arena *scratch, Str text, const Failure *failure) {
    Str expected = str_concat(scratch, S("\nExpected: "), failure->expected);
    Str actual = str_concat(scratch, S("\nReceived: "), failure->actual);
    return str_ends_with(text, str_concat(scratch, expected, actual));
}

Str event_failure_text(Arena *out, const Event *event, Str folder, size_t most_bytes) {
    StrBuf text = {.arena = out};
    add_part(&text, "", event->text, most_bytes);
    for (size_t i = 0; i < event->failures.count && text.len < most_bytes; i++) {
        const Failure *failure = &event->failures.items[i];
        if (!str_eq(failure->message, event->text))
            add_part(&text, i ? "\n" : "", failure->message, most_bytes / 2);
        add_part(&text, "Step: ", failure->step, most_bytes / 4);
        if (!ends_with_values(out, strbuf_str(&text), failure)) {
            add_part(&text, "Expected: ", failure->expected, most_bytes / 4);
            add_part(&text, "Actual: ", failure->actual, most_bytes / 4);
        }
        add_stack(&text, failure, folder, most_bytes);
        if (text.len >= most_bytes && i + 1 < event->failures.count)
            strbuf_add_c(&text, "\n… " CUT_ADVICE);
    }
    return strbuf_str(&text);
}
