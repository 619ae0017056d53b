#include "syntax/lines.h"

#include "base/bytes.h"
#include "base/utf8.h"

static Matches is_line_end(Bytes bytes) {
    return (bytes == '\n') | (bytes == '\r');
}

// A carriage return alone ends a line too, for JavaScript and for LSP.
Lines lines_of(Arena *out, Str text) {
    Lines lines = {.text = text};
    size_t at = 0;
    do {
        array_push(out, &lines.starts, (uint32_t)at);
        at = bytes_find(text, at, is_line_end);
        at += at + 1 < text.len && text.ptr[at] == '\r' && text.ptr[at + 1] == '\n';
    } while (at++ < text.len);
    return lines;
}

Position lines_position(const Lines *lines, uint32_t offset) {
    const uint32_t *starts = lines->starts.items;
    size_t line = count_before(starts, lines->starts.count, sizeof *starts, (size_t)offset + 1);
    return (Position){(uint32_t)line, offset - starts[line - 1] + 1};
}

uint32_t lines_utf16_column(Lines *lines, Position position) {
    uint32_t line_start = lines->starts.items[position.line - 1];
    uint32_t offset = line_start + position.column - 1;
    uint32_t known = lines->known_offset;
    if (lines->known_line != position.line) {
        known = line_start;
        lines->known_units = 0;
        lines->known_line = position.line;
    }
    lines->known_units += (uint32_t)utf16_length(str_slice(lines->text, known, offset));
    lines->known_units -= (uint32_t)utf16_length(str_slice(lines->text, offset, known));
    lines->known_offset = offset;
    return lines->known_units + 1;
}
