#include "server/uri.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"

static bool is_letter(char byte) {
    return ascii_digit_value(byte) >= 10 && ascii_digit_value(byte) < 36;
}

Str uri_to_path(Arena *out, Str uri) {
    static const char *const prefixes[] = {"file:///", "file://localhost/", "file:/"};
    size_t i = 0;
    while (i < COUNT_OF(prefixes) && !str_starts_with(uri, str_from(prefixes[i]))) i++;
    if (i == COUNT_OF(prefixes)) return S("");
    Str path = percent_decode(out, str_skip(uri, strlen(prefixes[i]) - 1));
    // What is left with two slashes has the name of another machine.
    if (str_starts_with(path, S("//")) || memchr(path.ptr, '\0', path.len)) return S("");
    if (path.len >= 3 && is_letter(path.ptr[1]) && path.ptr[2] == ':' &&
        (path.len == 3 || path.ptr[3] == '/')) {
        path = str_format(out, "%c%.*s/", path.ptr[1] & ~0x20, STR_ARG(str_skip(path, 2)));
    }
    return path_normalize(out, path);
}

Str uri_from_path(Arena *out, Str path) {
    if (str_starts_with(path, S("/"))) return uri_child(out, S("file:///"), str_skip(path, 1));
    Str drive = str_cut(&path, '/');
    return uri_child(out, str_concat(out, S("file:///"), drive), path);
}

Str uri_child(Arena *out, Str folder_uri, Str relative) {
    StrBuf uri = {.arena = out};
    strbuf_add(&uri, folder_uri);
    if (!str_ends_with(folder_uri, S("/"))) strbuf_add_byte(&uri, '/');
    percent_encode(&uri, relative, "/-._~");
    return strbuf_str(&uri);
}
