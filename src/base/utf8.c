#include "base/utf8.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xFFFD, FIRST_PAIRED = 0x10000 };

uint32_t utf8_next(Str text, size_t *at) {
    utf8proc_int32_t code_point;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.ptr + *at,
                                               (utf8proc_ssize_t)(text.len - *at), &code_point);
    *at += length > 0 ? (size_t)length : 1;
    return length > 0 ? (uint32_t)code_point : REPLACEMENT;
}

void utf8_add(StrBuf *buffer, uint32_t code_point) {
    utf8proc_uint8_t bytes[4];
    utf8proc_int32_t scalar = (utf8proc_int32_t)code_point;
    if (!utf8proc_codepoint_valid(scalar)) scalar = REPLACEMENT;
    strbuf_add(buffer, (Str){(const char *)bytes, (size_t)utf8proc_encode_char(scalar, bytes)});
}

static Matches is_not_ascii(Bytes bytes) {
    return bytes >= 0x80;
}

static size_t skip_ascii(Str text, size_t at) {
    return bytes_find(text, at, is_not_ascii);
}

bool utf8_is_valid(Str text) {
    for (size_t at = 0; (at = skip_ascii(text, at)) < text.len;) {
        size_t start = at;
        if (utf8_next(text, &at) == REPLACEMENT && at == start + 1) return false;
    }
    return true;
}

Str utf8_repair(Arena *out, Str text) {
    if (utf8_is_valid(text)) return text;
    StrBuf repaired = {.arena = out};
    for (size_t at = 0; at < text.len;) utf8_add(&repaired, utf8_next(text, &at));
    return strbuf_str(&repaired);
}

static Str normalize(Arena *out, Str text, utf8proc_option_t form) {
    if (skip_ascii(text, 0) == text.len) return text;
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &mapped, form);
    if (length >= 0) text = str_copy(out, (Str){(const char *)mapped, (size_t)length});
    free(mapped);
    return text;
}

Str utf8_compose(Arena *out, Str text) {
    return normalize(out, text, UTF8PROC_COMPOSE);
}

Str utf8_decompose(Arena *out, Str text) {
    return normalize(out, text, UTF8PROC_DECOMPOSE);
}

size_t utf8_floor(Str text, size_t offset) {
    if (offset >= text.len) return text.len;
    while (offset > 0 && (text.ptr[offset] & 0xC0) == 0x80) offset--;
    return offset;
}

size_t utf16_length(Str text) {
    size_t units = skip_ascii(text, 0);
    for (size_t at = units; at < text.len;) units += utf8_next(text, &at) >= FIRST_PAIRED ? 2 : 1;
    return units;
}

size_t utf16_offset(Str text, size_t units) {
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        size_t width = utf8_next(text, &at) >= FIRST_PAIRED ? 2 : 1;
        if (width > units) return start;
        units -= width;
    }
    return text.len;
}

bool unicode_is_space(uint32_t code_point) {
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code_point);
    return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) ||
           (code_point >= '\t' && code_point <= '\r') || code_point == 0xFEFF;
}

Str utf8_trim(Str text) {
    size_t start = text.len;
    size_t end = 0;
    for (size_t at = 0; at < text.len;) {
        size_t before = at;
        if (unicode_is_space(utf8_next(text, &at))) continue;
        if (end == 0) start = before;
        end = at;
    }
    return str_slice(text, start, end);
}

static int32_t read_escaped_unit(Str text, size_t at) {
    if (!str_starts_with(str_skip(text, at), S("\\u")) || text.len - at < 6) return -1;
    int32_t unit = 0;
    for (size_t i = at + 2; i < at + 6; i++) {
        int digit = ascii_digit_value(text.ptr[i]);
        if (digit >= 16) return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

int32_t utf16_read_escape(Str text, size_t *at) {
    int32_t first = read_escaped_unit(text, *at);
    if (first < 0) return -1;
    *at += 6;
    if (first < 0xD800 || first > 0xDBFF) return first;
    int32_t second = read_escaped_unit(text, *at);
    if (second < 0xDC00 || second > 0xDFFF) return first;
    *at += 6;
    return FIRST_PAIRED + (first - 0xD800) * 0x400 + (second - 0xDC00);
}
