#include "base/display.h"

#include "base/utf8.h"

#include <stdio.h>

enum { ESCAPE = 0x1B, REPLACEMENT = 0xFFFD, LONGEST_CHARACTER = 4 };

typedef struct {
    uint32_t first;
    uint32_t last;
} CodeRange;

// Controls, line separators, and the marks that change the direction of text.
static const CodeRange UNSAFE[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C},
                                   {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}};

// The common combining marks, joiners and selectors.
static const CodeRange ZERO_WIDTH[] = {
    {0x0300, 0x036F}, {0x0483, 0x0489},  {0x0591, 0x05BD}, {0x0610, 0x061A}, {0x064B, 0x065F},
    {0x0900, 0x0902}, {0x0941, 0x0948},  {0x094D, 0x094D}, {0x0E31, 0x0E31}, {0x0E34, 0x0E3A},
    {0x0E47, 0x0E4E}, {0x1160, 0x11FF},  {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200D},
    {0x2060, 0x2064}, {0x20D0, 0x20FF},  {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F},
    {0xFEFF, 0xFEFF}, {0xE0020, 0xE01EF}};

// East Asian scripts and emoji.
static const CodeRange WIDE[] = {
    {0x1100, 0x115F},   {0x231A, 0x231B},   {0x2329, 0x232A},   {0x23E9, 0x23EC},
    {0x23F0, 0x23F0},   {0x23F3, 0x23F3},   {0x25FD, 0x25FE},   {0x2614, 0x2615},
    {0x2648, 0x2653},   {0x267F, 0x267F},   {0x2693, 0x2693},   {0x26A1, 0x26A1},
    {0x26AA, 0x26AB},   {0x26BD, 0x26BE},   {0x26C4, 0x26C5},   {0x26CE, 0x26CE},
    {0x26D4, 0x26D4},   {0x26EA, 0x26EA},   {0x26F2, 0x26F3},   {0x26F5, 0x26F5},
    {0x26FA, 0x26FA},   {0x26FD, 0x26FD},   {0x2705, 0x2705},   {0x270A, 0x270B},
    {0x2728, 0x2728},   {0x274C, 0x274C},   {0x274E, 0x274E},   {0x2753, 0x2755},
    {0x2757, 0x2757},   {0x2795, 0x2797},   {0x27B0, 0x27B0},   {0x27BF, 0x27BF},
    {0x2B1B, 0x2B1C},   {0x2B50, 0x2B50},   {0x2B55, 0x2B55},   {0x2E80, 0x303E},
    {0x3041, 0xA4CF},   {0xA960, 0xA97F},   {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},
    {0xFE10, 0xFE19},   {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},
    {0x16FE0, 0x1B2FF}, {0x1F004, 0x1F004}, {0x1F18E, 0x1F19A}, {0x1F200, 0x1F64F},
    {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F9FF}, {0x1FA70, 0x1FAFF},
    {0x20000, 0x3FFFD}};

static bool is_in(const CodeRange *ranges, size_t count, uint32_t code_point) {
    for (size_t i = 0; i < count && ranges[i].first <= code_point; i++) {
        if (code_point <= ranges[i].last) return true;
    }
    return false;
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
    if (is_in(UNSAFE, COUNT_OF(UNSAFE), code_point)) return escaped(code_point);
    if (is_in(ZERO_WIDTH, COUNT_OF(ZERO_WIDTH), code_point)) return (Glyph){.width = 0};
    return (Glyph){.width = is_in(WIDE, COUNT_OF(WIDE), code_point) ? 2 : 1};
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
    if (!str_contains(text, S("\t"))) return text;
    StrBuf expanded = {.arena = out};
    for (size_t i = 0; i < text.len; i++)
        strbuf_add(&expanded, text.ptr[i] == '\t' ? S("    ") : str_slice(text, i, i + 1));
    return strbuf_str(&expanded);
}
