#include "base/utf8.h"

#include "base/bytes.h"

enum { REPLACEMENT = 0xFFFD, LAST_CODE_POINT = 0x10FFFF, FIRST_PAIRED = 0x10000 };

static bool is_scalar(uint32_t code_point) {
    return code_point <= LAST_CODE_POINT && (code_point < 0xD800 || code_point > 0xDFFF);
}

uint32_t utf8_next(Str text, size_t *at) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, FIRST_PAIRED};
    uint8_t lead = (uint8_t)text.ptr[(*at)++];
    if (lead < 0x80) return lead;
    if (lead < 0xC0 || lead > 0xF4) return REPLACEMENT;
    size_t following = 1 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (following > text.len - *at) return REPLACEMENT;
    uint32_t code_point = lead & (0x3FU >> following);
    for (size_t i = 0; i < following; i++) {
        uint8_t byte = (uint8_t)text.ptr[*at + i];
        if ((byte & 0xC0) != 0x80) return REPLACEMENT;
        code_point = code_point << 6 | (byte & 0x3FU);
    }
    if (code_point < smallest[following] || !is_scalar(code_point)) return REPLACEMENT;
    *at += following;
    return code_point;
}

void utf8_add(StrBuf *buffer, uint32_t code_point) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (!is_scalar(code_point)) code_point = REPLACEMENT;
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= FIRST_PAIRED);
    strbuf_add_byte(buffer, (char)(leads[following] | code_point >> (6 * following)));
    while (following-- > 0)
        strbuf_add_byte(buffer, (char)(0x80 | (code_point >> (6 * following) & 0x3F)));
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

static bool unicode_is_space(uint32_t code_point) {
    switch (code_point) {
    case ' ':
    case 0xA0:
    case 0x1680:
    case 0x2028:
    case 0x2029:
    case 0x202F:
    case 0x205F:
    case 0x3000:
    case 0xFEFF: return true;
    default:
        return (code_point >= '\t' && code_point <= '\r') ||
               (code_point >= 0x2000 && code_point <= 0x200A);
    }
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
