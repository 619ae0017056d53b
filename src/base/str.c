#include "base/str.h"

#include <stdarg.h>
#include <stdio.h>
#include <xxhash.h>

static inline bool fits_any(Str text, bool (*fits)(Str, Str), const char *const *parts) {
    for (; parts && *parts; parts++) {
        if (fits(text, str_from(*parts))) return true;
    }
    return false;
}

bool str_is_any(Str text, const char *const *names) {
    for (; names && *names; names++) {
        if ((text.len == 0 || **names == text.ptr[0]) && str_is(text, *names)) return true;
    }
    return false;
}

bool str_starts_with_any(Str text, const char *const *prefixes) {
    return fits_any(text, str_starts_with, prefixes);
}

bool str_ends_with_any(Str text, const char *const *suffixes) {
    return fits_any(text, str_ends_with, suffixes);
}

bool str_contains_any(Str text, const char *const *parts) {
    return fits_any(text, str_contains, parts);
}

bool str_starts_in_any_case(Str text, Str prefix) {
    for (size_t i = 0; i < prefix.len; i++) {
        if (i == text.len || ascii_lower(text.ptr[i]) != ascii_lower(prefix.ptr[i])) return false;
    }
    return true;
}

int str_compare(Str a, Str b) {
    size_t shared = size_min(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

size_t str_find(Str text, Str needle, size_t from) {
    if (needle.len == 0) return from <= text.len ? from : STR_NOT_FOUND;
    while (from < text.len && needle.len <= text.len - from) {
        const char *hit = memchr(text.ptr + from, needle.ptr[0], text.len - from - needle.len + 1);
        if (!hit) break;
        from = (size_t)(hit - text.ptr);
        if (memcmp(hit, needle.ptr, needle.len) == 0) return from;
        from++;
    }
    return STR_NOT_FOUND;
}

size_t str_find_last(Str text, char byte) {
    for (size_t i = text.len; i > 0; i--) {
        if (text.ptr[i - 1] == byte) return i - 1;
    }
    return STR_NOT_FOUND;
}

bool str_contains(Str text, Str needle) {
    return str_find(text, needle, 0) != STR_NOT_FOUND;
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

Str str_trim(Str text) {
    size_t start = 0;
    size_t end = text.len;
    while (start < end && is_space(text.ptr[start])) start++;
    while (end > start && is_space(text.ptr[end - 1])) end--;
    return str_slice(text, start, end);
}

Str str_without_bom(Str text) {
    return str_starts_with(text, S("\xEF\xBB\xBF")) ? str_skip(text, 3) : text;
}

Str str_cut(Str *rest, char separator) {
    size_t at = str_find(*rest, (Str){&separator, 1}, 0);
    Str before = str_slice(*rest, 0, at);
    *rest = at == STR_NOT_FOUND ? S("") : str_skip(*rest, at + 1);
    return before;
}

uint64_t str_hash(Str text) {
    return XXH3_64bits(text.ptr, text.len);
}

uint64_t hash_combine(uint64_t hash, uint64_t next) {
    return XXH3_64bits_withSeed(&next, sizeof(next), hash);
}

Str str_copy(Arena *out, Str text) {
    return str_concat(out, text, S(""));
}

const char *str_to_c(Arena *out, Str text) {
    return str_copy(out, text).ptr;
}

Str str_concat(Arena *out, Str a, Str b) {
    char *joined = arena_alloc_raw(out, a.len + b.len + 1);
    if (a.len) memcpy(joined, a.ptr, a.len);
    if (b.len) memcpy(joined + a.len, b.ptr, b.len);
    joined[a.len + b.len] = '\0';
    return (Str){joined, a.len + b.len};
}

Str str_join(Arena *out, StrList parts, Str separator) {
    StrBuf joined = {.arena = out};
    for (size_t i = 0; i < parts.count; i++) {
        if (i > 0) strbuf_add(&joined, separator);
        strbuf_add(&joined, parts.items[i]);
    }
    return strbuf_str(&joined);
}

Str str_repeat(Arena *out, Str text, size_t times) {
    StrBuf repeated = {.arena = out};
    for (size_t i = 0; i < times && text.len; i++) strbuf_add(&repeated, text);
    return strbuf_str(&repeated);
}

Str str_replace(Arena *out, Str text, Str needle, Str replacement) {
    StrBuf replaced = {.arena = out};
    size_t copied = 0;
    for (size_t at; (at = str_find(text, needle, copied)) != STR_NOT_FOUND;) {
        strbuf_add(&replaced, str_slice(text, copied, at));
        strbuf_add(&replaced, replacement);
        copied = at + needle.len;
    }
    return copied ? str_concat(out, strbuf_str(&replaced), str_skip(text, copied)) : text;
}

void strlist_add_copies(Arena *out, StrList *list, StrList more) {
    for (size_t i = 0; i < more.count; i++) array_push(out, list, str_copy(out, more.items[i]));
}

bool strlist_contains(StrList list, Str text) {
    for (size_t i = 0; i < list.count; i++) {
        if (str_eq(list.items[i], text)) return true;
    }
    return false;
}

int str_compare_keys(const void *a, const void *b) {
    return str_compare(*(const Str *)a, *(const Str *)b);
}

void strlist_sort(StrList list) {
    array_sort(list, str_compare_keys);
}

void strbuf_reserve(StrBuf *buffer, size_t extra) {
    size_t needed = buffer->len + extra + 1;
    if (buffer->ptr && needed <= buffer->capacity) return;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : 32;
    if (capacity < needed) capacity = needed;
    buffer->ptr = arena_grow(buffer->arena, buffer->ptr, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void strbuf_add_c(StrBuf *buffer, const char *text) {
    strbuf_add(buffer, str_from(text));
}

__attribute__((format(printf, 2, 0))) static void add_formatted(StrBuf *buffer, const char *format,
                                                                va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0) return;
    (void)vsnprintf(strbuf_extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
}

void strbuf_format(StrBuf *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(buffer, format, arguments);
    va_end(arguments);
}

Str str_format(Arena *out, const char *format, ...) {
    StrBuf buffer = {.arena = out};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&buffer, format, arguments);
    va_end(arguments);
    return strbuf_str(&buffer);
}

Str strbuf_str(const StrBuf *buffer) {
    return buffer->len ? (Str){buffer->ptr, buffer->len} : S("");
}
