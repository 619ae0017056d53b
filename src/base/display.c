#include "base/display.h"

#include "base/utf8.h"

#include <stdio.h>
#include <utf8proc.h>

enum { ESCAPE = 0x1B, REPLACEMENT = 0xFFFD, LONGEST_CHARACTER = 4 };

// Controls, line separators, and the marks that change the direction of text.
static bool is_unsafe(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x061C || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

typedef struct {
    size_t width;
    char escape[12]; // empty for a character that is shown as it is
} Glyph;

static Glyph escaped(uint32_t code_point) {
    Glyph glyph = {0};
    const char *named = code_point == '\n'   ? "\\n"
                        : code_point == '\r' ? "\\r"
                        : code_point == '\t' ? "\\t"
                                             : NULL;
    if (named)
        memcpy(glyph.escape, named, 2);
    else if (code_point <= 0xFF)
        (void)snprintf(glyph.escape, sizeof(glyph.escape), "\\x%02x", code_point);
    else
        (void)snprintf(glyph.escape, sizeof(glyph.escape), "\\u%04x", code_point);
    glyph.width = strlen(glyph.escape);
    return glyph;
}

static Glyph next_glyph(Str text, size_t *at) {
    size_t start = *at;
    unsigned char byte = (unsigned char)text.ptr[start];
    if (byte >= ' ' && byte <= '~') {
        ++*at;
        return (Glyph){.width = 1};
    }
    uint32_t code_point = utf8_next(text, at);
    if (code_point == REPLACEMENT && *at == start + 1) return escaped(byte);
    if (is_unsafe(code_point)) return escaped(code_point);
    return (Glyph){.width = (size_t)utf8proc_charwidth((utf8proc_int32_t)code_point)};
}

bool display_is_plain(Str text) {
    for (size_t at = 0; at < text.len;) {
        if (next_glyph(text, &at).escape[0]) return false;
    }
    return true;
}

void display_add(StrBuf *buffer, Str text) {
    size_t added = 0;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        Glyph glyph = next_glyph(text, &at);
        if (!glyph.escape[0]) continue;
        strbuf_add(buffer, str_slice(text, added, start));
        strbuf_add_c(buffer, glyph.escape);
        added = at;
    }
    strbuf_add(buffer, str_skip(text, added));
}

size_t display_width(Str text) {
    size_t width = 0;
    for (size_t at = 0; at < text.len;) width += next_glyph(text, &at).width;
    return width;
}

Str display_head(Str text, size_t width) {
    size_t used = 0;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        used += next_glyph(text, &at).width;
        if (used > width) return str_slice(text, 0, start);
    }
    return text;
}

Str display_tail(Str text, size_t width) {
    // Starts near the end, so that the cost does not grow with the text.
    size_t reach = (width + 1) * LONGEST_CHARACTER;
    size_t at = text.len > reach ? text.len - reach : 0;
    while (at > 0 && at < text.len && (text.ptr[at] & 0xC0) == 0x80) at++;
    for (size_t left = display_width(str_skip(text, at)); left > width;)
        left -= next_glyph(text, &at).width;
    return str_skip(text, at);
}

// The end of the escape sequence at `start`; `start` itself if there is no whole one.
static size_t sequence_end(Str text, size_t start) {
    if (text.ptr[start] != ESCAPE || start + 2 >= text.len) return start;
    size_t at = start + 2;
    if (text.ptr[start + 1] == '[') {
        while (at < text.len && text.ptr[at] >= ' ' && text.ptr[at] <= '?') at++;
        return at < text.len && text.ptr[at] >= '@' && text.ptr[at] <= '~' ? at + 1 : start;
    }
    if (text.ptr[start + 1] != ']') return start;
    while (at < text.len && (unsigned char)text.ptr[at] >= ' ') at++;
    if (str_starts_with(str_skip(text, at), S("\a"))) return at + 1;
    return str_starts_with(str_skip(text, at), S("\x1b\\")) ? at + 2 : start;
}

Str display_without_colours(Arena *out, Str text) {
    if (!str_contains(text, S("\x1b"))) return text;
    StrBuf plain = {.arena = out};
    for (size_t at = 0; at < text.len;) {
        size_t end = sequence_end(text, at);
        if (text.ptr[at] != ESCAPE) strbuf_add_byte(&plain, text.ptr[at]);
        at = end > at ? end : at + 1;
    }
    return strbuf_str(&plain);
}

Str display_without_controls(Arena *out, Str text) {
    StrBuf clean = {.arena = out};
    for (size_t at = 0; at < text.len;) {
        size_t end = sequence_end(text, at);
        if (end > at) {
            at = end;
        } else if (text.ptr[at] == '\r') {
            if (!str_starts_with(str_skip(text, ++at), S("\n"))) strbuf_add_byte(&clean, '\n');
        } else {
            strbuf_add_byte(&clean, text.ptr[at++]);
        }
    }
    return display_expand_tabs(out, strbuf_str(&clean));
}

Str display_expand_tabs(Arena *out, Str text) {
    return str_replace(out, text, S("\t"), S("    "));
}
