#include "os/windows/wide.h"

#include "os/platform.h"

#include <ctype.h>

WCHAR *wide_from(Arena *out, Str text, size_t *count) {
    WCHAR *wide = arena_new_array(out, WCHAR, text.len + 1);
    int written = MultiByteToWideChar(CP_UTF8, 0, text.ptr, (int)text.len, wide, (int)text.len);
    if (count) *count = (size_t)written;
    return wide;
}

Str wide_to_str(Arena *out, const WCHAR *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    if (size <= 0) return S("");
    char *bytes = arena_alloc_raw(out, (size_t)size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return (Str){bytes, (size_t)size - 1};
}

WCHAR *wide_file_name(Arena *out, Str path) {
    SystemPath buffer;
    return wide_from(out, str_from(platform_file_name(&buffer, path)), NULL);
}

int compare_ignoring_case(Str a, Str b) {
    for (size_t i = 0; i < a.len && i < b.len; i++) {
        int difference = toupper((unsigned char)a.ptr[i]) - toupper((unsigned char)b.ptr[i]);
        if (difference) return difference;
    }
    return (a.len > b.len) - (a.len < b.len);
}
