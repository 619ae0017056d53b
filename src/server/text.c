#include "server/text.h"

#include "base/utf8.h"
#include "syntax/lines.h"

static size_t find_line_break(Str text, size_t at) {
    while (at < text.len && text.ptr[at] != '\n' && text.ptr[at] != '\r') at++;
    return at;
}

size_t text_offset(Str text, TextPosition position, Encoding encoding) {
    ScopedArena scratch = {0};
    Lines lines = lines_of(&scratch, text);
    if (position.line >= lines.starts.count) return text.len;
    size_t start = lines.starts.items[position.line];
    Str line = str_slice(text, start, find_line_break(text, start));
    if (encoding == ENCODING_UTF16) return start + utf16_offset(line, position.character);
    return start + utf8_floor(line, position.character);
}

TextPosition text_position(Str text, size_t offset, Encoding encoding) {
    ScopedArena scratch = {0};
    Lines lines = lines_of(&scratch, text);
    uint32_t line = lines_position(&lines, (uint32_t)offset).line - 1;
    Str head = str_slice(text, lines.starts.items[line], offset);
    size_t character = encoding == ENCODING_UTF16 ? utf16_length(head) : head.len;
    return (TextPosition){line, (uint32_t)character};
}

size_t text_line_end(Str text, size_t offset) {
    size_t end = find_line_break(text, offset);
    while (end > offset && byte_is_one_of(text.ptr[end - 1], " \t")) end--;
    return end;
}

size_t text_skip_blanks(Str text, size_t offset) {
    while (offset < text.len && byte_is_one_of(text.ptr[offset], " \t")) offset++;
    return offset;
}
