#include "syntax/tokens.h"

#include "base/bytes.h"
#include "base/utf8.h"

static uint32_t read_digits(Str raw, size_t *at, int radix, int most) {
    uint32_t value = 0;
    for (; most > 0 && *at < raw.len && ascii_digit_value(raw.ptr[*at]) < radix; most--)
        value = value * (uint32_t)radix + (uint32_t)ascii_digit_value(raw.ptr[(*at)++]);
    return value;
}

// `*at` is just after the `u`.
static uint32_t read_unicode(Str raw, size_t *at) {
    if (*at < raw.len && raw.ptr[*at] == '{') {
        (*at)++;
        uint32_t code_point = read_digits(raw, at, 16, 8);
        (*at)++;
        return code_point;
    }
    size_t end = *at - strlen("\\u");
    int32_t code_point = utf16_read_escape(raw, &end);
    if (code_point < 0) return read_digits(raw, at, 16, 4);
    *at = end;
    return (uint32_t)code_point;
}

// `*at` is just after the backslash.
static void add_escape(StrBuf *value, Str raw, size_t *at) {
    static const char letters[] = "bfnrtv";
    static const char meanings[] = "\b\f\n\r\t\v";
    char byte = raw.ptr[*at];
    if (byte >= '0' && byte <= '7') {
        utf8_add(value, read_digits(raw, at, 8, byte <= '3' ? 3 : 2));
        return;
    }
    (*at)++;
    const char *letter = byte ? strchr(letters, byte) : NULL;
    if (letter)
        strbuf_add_byte(value, meanings[letter - letters]);
    else if (byte == 'x')
        utf8_add(value, read_digits(raw, at, 16, 2));
    else if (byte == 'u')
        utf8_add(value, read_unicode(raw, at));
    else if (byte == '\r')
        *at += *at < raw.len && raw.ptr[*at] == '\n';
    else if (byte != '\n')
        strbuf_add_byte(value, byte);
}

static Matches needs_work(Bytes bytes) {
    return (bytes == '\\') | (bytes == '\r');
}

Str literal_unescape(Arena *out, Str raw) {
    if (bytes_find(raw, 0, needs_work) == raw.len) return utf8_repair(out, raw);
    StrBuf value = {.arena = out};
    for (size_t at = 0; at < raw.len;) {
        char byte = raw.ptr[at++];
        if (byte == '\\' && at < raw.len)
            add_escape(&value, raw, &at);
        else if (byte != '\r')
            strbuf_add_byte(&value, byte);
        else if (at == raw.len || raw.ptr[at] != '\n')
            strbuf_add_byte(&value, '\n');
    }
    return utf8_repair(out, strbuf_str(&value));
}
