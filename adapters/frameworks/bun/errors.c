#include "frameworks/bun/errors.h"

#include <ctype.h>

enum { LONGEST_MESSAGE = 1 << 20 };

static size_t count_digits(Str text) {
    size_t count = 0;
    while (count < text.len && ascii_is_digit(text.ptr[count])) count++;
    return count;
}

static bool is_source(Str line) {
    Str text = str_trim(line);
    size_t number = str_starts_with(text, S("-")) ? 1 : count_digits(text);
    return number > 0 && str_starts_with(str_skip(text, number), S(" |"));
}

// As in `error: ` or `TypeError: `.
static bool is_heading(Str line) {
    size_t length = 0;
    while (length < line.len && isalnum((unsigned char)line.ptr[length])) length++;
    Str name = str_slice(line, 0, length);
    return (str_is(name, "error") || str_ends_with(name, S("Error"))) &&
           (length == line.len || line.ptr[length] == ':');
}

static bool is_frame(Str line) {
    return str_starts_with(line, S("   ")) && str_starts_with(str_trim(line), S("at "));
}

bool printed_error_may_begin(Str line) {
    return is_source(line) || is_heading(line);
}

// The line after the excerpt that begins at `at`; or `at`, if no pointer ends such an excerpt.
static size_t skip_excerpt(StrList lines, size_t at) {
    if (at > 0 && is_source(lines.items[at - 1])) return at;
    size_t end = at;
    while (end < lines.count && is_source(lines.items[end])) end++;
    bool has_pointer = end > at && end < lines.count && str_is(str_trim(lines.items[end]), "^");
    return has_pointer ? end + 1 : at;
}

static Str text_of(StrList lines, size_t first, size_t end) {
    if (first >= end) return S("");
    Str last = lines.items[end - 1];
    return (Str){lines.items[first].ptr, (size_t)(last.ptr + last.len - lines.items[first].ptr)};
}

static void add_rest(StrBuf *rest, Str text) {
    while (str_starts_with(text, S("\n"))) text = str_skip(text, 1);
    while (str_ends_with(text, S("\n"))) text.len--;
    if (text.len == 0) return;
    strbuf_add(rest, text);
    strbuf_add_byte(rest, '\n');
}

static Str without_plain_name(Str message) {
    static const char *const names[] = {"error: ", "Error: ", "AssertionError: "};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Str name = str_from(names[i]);
        if (str_starts_with(message, name)) return str_skip(message, name.len);
    }
    return message;
}

// The error begins at `at`, and no other's excerpt before `end`. Returns the line after its stack.
static size_t add_error(Arena *out, StrList lines, size_t at, size_t end, PrintedErrors *errors) {
    size_t first = skip_excerpt(lines, at);
    size_t stack_end = end;
    while (stack_end > first && !is_frame(lines.items[stack_end - 1])) stack_end--;
    if (stack_end == first) stack_end = end;
    size_t stack = stack_end;
    while (stack > first && is_frame(lines.items[stack - 1])) stack--;
    Str message = without_plain_name(str_trim(text_of(lines, first, stack)));
    array_push(
        out, errors,
        (PrintedError){message, text_of(lines, stack, stack_end), text_of(lines, at, stack_end)});
    return stack_end;
}

// Other programs print `error:` too. So beside an error with an excerpt, one without must have a
// stack or be a matcher's.
static size_t find_bare_error(StrList lines, size_t first, size_t end, bool is_alone) {
    size_t heading = end;
    for (size_t at = first; at < end; at++) {
        if (str_starts_with(lines.items[at], S("error: expect("))) return at;
        if (heading == end && is_heading(lines.items[at])) heading = at;
        is_alone |= heading < end && str_starts_with(lines.items[at], S("      at "));
    }
    return is_alone ? heading : end;
}

PrintedErrors printed_errors_read(Arena *out, Str text, StrBuf *rest) {
    StrList lines = {0};
    while (text.len > 0) {
        const char *start = text.ptr; // an empty line must point into the text too
        array_push(out, &lines, (Str){start, str_cut(&text, '\n').len});
    }
    PrintedErrors errors = {0};
    for (size_t at = 0; at < lines.count;) {
        size_t first = skip_excerpt(lines, at);
        size_t end = first;
        while (end < lines.count && skip_excerpt(lines, end) == end) end++;
        if (first > at) first = add_error(out, lines, at, end, &errors);
        size_t bare =
            find_bare_error(lines, first, end, at == 0 && end == lines.count && !errors.count);
        add_rest(rest, text_of(lines, first, bare));
        if (bare < end)
            add_rest(rest, text_of(lines, add_error(out, lines, bare, end, &errors), end));
        at = end;
    }
    return errors;
}

uint32_t printed_error_line(PrintedError error, Str path) {
    size_t at = str_find(error.stack, path, 0);
    if (at == STR_NOT_FOUND) return 0;
    Str number = str_skip(error.stack, at + path.len + 1);
    int64_t line = str_to_count(str_slice(number, 0, count_digits(number)), INT32_MAX);
    return line < 0 ? 0 : (uint32_t)line;
}

static void write_clipped(JsonWriter *json, const char *key, Str text) {
    if (text.len > LONGEST_MESSAGE)
        text = str_concat(json->out->arena, str_slice(text, 0, LONGEST_MESSAGE), S("…"));
    json_write_string(json, key, text);
}

static bool write_pair(JsonWriter *json, Str message) {
    Str labels[] = {S("Expected: "), S("Received: ")};
    while (message.len > 0) {
        Str line = str_cut(&message, '\n');
        if (!str_starts_with(line, labels[0]) || str_starts_with(line, S("Expected: not ")) ||
            !str_starts_with(message, labels[1]))
            continue;
        write_clipped(json, "expected", str_skip(line, labels[0].len));
        write_clipped(json, "actual", str_skip(str_cut(&message, '\n'), labels[1].len));
        return true;
    }
    return false;
}

static Str side_of(Arena *out, Str diff, char other_sign) {
    StrList lines = {0};
    while (diff.len > 0) {
        Str line = str_cut(&diff, '\n');
        if (line.ptr[0] != other_sign)
            array_push(out, &lines, line.ptr[0] == '@' ? S("…") : str_skip(line, 2));
    }
    return str_join(out, lines, S("\n"));
}

// A diff is a paragraph, followed by one with its counts. Returns the message without them.
static Str write_diff(JsonWriter *json, Str message) {
    size_t counts = str_find(message, S("\n\n- Expected  - "), 0);
    if (counts == STR_NOT_FOUND) return message;
    size_t start = counts;
    while (start > 1 && !(message.ptr[start - 1] == '\n' && message.ptr[start - 2] == '\n'))
        start--;
    Str diff = str_slice(message, start, counts);
    if (start <= 1 || !byte_is_one_of(diff.ptr[0], "-+ @")) return message;
    write_clipped(json, "expected", side_of(json->out->arena, diff, '+'));
    write_clipped(json, "actual", side_of(json->out->arena, diff, '-'));
    return str_slice(message, 0, start - 2);
}

void printed_error_write(JsonWriter *json, const char *key, PrintedError error) {
    json_open_object(json, key);
    if (!write_pair(json, error.message)) error.message = write_diff(json, error.message);
    write_clipped(json, "message", error.message);
    write_clipped(json, "stack", error.stack);
    json_close_object(json);
}
