#include "server/text.h"

#include "base/utf8.h"

static bool is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

static size_t find_line_break(Str text, size_t at) {
    while (at < text.len && !is_line_break(text.ptr[at])) at++;
    return at;
}

// STR_NOT_FOUND on the last line. `has_returns` is false when a quicker search will do.
static size_t next_line(Str text, size_t at, bool has_returns) {
    at = has_returns ? find_line_break(text, at) : str_find(text, S("\n"), at);
    if (at >= text.len) return STR_NOT_FOUND;
    return at + (str_starts_with(str_skip(text, at), S("\r\n")) ? 2 : 1);
}

size_t text_offset(Str text, TextPosition position, Encoding encoding) {
    bool has_returns = str_contains(text, S("\r"));
    size_t start = 0;
    for (uint32_t line = 0; line < position.line; line++) {
        start = next_line(text, start, has_returns);
        if (start == STR_NOT_FOUND) return text.len;
    }
    Str line = str_slice(text, start, find_line_break(text, start));
    if (encoding == ENCODING_UTF16) return start + utf16_offset(line, position.character);
    return start + utf8_floor(line, position.character);
}

TextPosition text_position(Str text, size_t offset, Encoding encoding) {
    bool has_returns = str_contains(text, S("\r"));
    TextPosition position = {0};
    size_t start = 0;
    for (size_t next; (next = next_line(text, start, has_returns)) <= offset; start = next)
        position.line++;
    Str head = str_slice(text, start, offset);
    position.character = (uint32_t)(encoding == ENCODING_UTF16 ? utf16_length(head) : head.len);
    return position;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

size_t text_line_end(Str text, size_t offset) {
    size_t end = find_line_break(text, offset);
    while (end > offset && is_blank(text.ptr[end - 1])) end--;
    return end;
}

size_t text_skip_blanks(Str text, size_t offset) {
    while (offset < text.len && is_blank(text.ptr[offset])) offset++;
    return offset;
}
