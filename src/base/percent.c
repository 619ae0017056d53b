#include "base/percent.h"

#include "base/path.h"
#include "base/utf8.h"

void percent_encode(StrBuf *out, Str text, const char *kept) {
    static const char digits[] = "0123456789ABCDEF";
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (ascii_digit_value(byte) < 36 || byte_is_one_of(byte, kept)) {
            strbuf_add_byte(out, byte);
            continue;
        }
        char escape[] = {'%', digits[(uint8_t)byte >> 4], digits[byte & 0xF]};
        strbuf_add(out, (Str){escape, sizeof escape});
    }
}

void percent_add_file_url(StrBuf *out, Str path, const char *kept) {
    strbuf_add(out, S("file:"));
    if (!path_is_on_share(path))
        strbuf_add(out, str_starts_with(path, S("/")) ? S("//") : S("///"));
    percent_encode(out, path, kept);
}

Str percent_decode(Arena *out, Str text) {
    StrBuf bytes = {.arena = out};
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == '%' && at + 2 < text.len && ascii_digit_value(text.ptr[at + 1]) < 16 &&
            ascii_digit_value(text.ptr[at + 2]) < 16) {
            byte = (char)(ascii_digit_value(text.ptr[at + 1]) * 16 +
                          ascii_digit_value(text.ptr[at + 2]));
            at += 2;
        }
        strbuf_add_byte(&bytes, byte);
    }
    return strbuf_str(&bytes);
}

Str percent_file_url_path(Arena *out, Str url) {
    static const char *const prefixes[] = {"file:///", "file://localhost/", "file:/"};
    size_t i = 0;
    while (i < COUNT_OF(prefixes) && !str_starts_in_any_case(url, str_from(prefixes[i]))) i++;
    if (i == COUNT_OF(prefixes)) return S("");
    Str path = percent_decode(out, str_skip(url, strlen(prefixes[i]) - 1));
    // What is left with two slashes has the name of another machine.
    if (str_starts_with(path, S("//"))) return path_is_on_share(path) ? path : S("");
    if (path.len < 3 || path.ptr[2] != ':') return path;
    Str on_drive = str_concat(out, str_skip(path, 1), path.len == 3 ? S("/") : S(""));
    return path_is_absolute(on_drive) ? on_drive : path;
}
