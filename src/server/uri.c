#include "server/uri.h"

#include "base/path.h"
#include "base/percent.h"

// No system has a longer path, and each of its folders would be looked up.
enum { LONGEST_URI = 100000 };

Str uri_to_path(Arena *out, Str uri) {
    if (uri.len > LONGEST_URI) return S("");
    Str path = percent_file_url_path(out, uri);
    return path.len == 0 || memchr(path.ptr, '\0', path.len) ? S("") : path_normalize(out, path);
}

Str uri_from_path(Arena *out, Str path) {
    if (path_is_on_share(path)) return uri_child(out, S("file://"), str_skip(path, 2));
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
