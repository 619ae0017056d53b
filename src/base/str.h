// Borrowed UTF-8 slices, and a builder for new ones. Slices are not NUL-terminated.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} Str;

typedef Array(Str) StrList;

#define S(literal) ((Str){"" literal, sizeof(literal) - 1})
// For printf: printf("%.*s", STR_ARG(name)).
#define STR_ARG(text) (int)(text).len, ((text).ptr ? (text).ptr : "")
#define STR_NOT_FOUND SIZE_MAX

static inline bool str_eq(Str a, Str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

// NULL gives the empty slice.
static inline Str str_from(const char *text) {
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool str_is(Str text, const char *other) {
    return str_eq(text, str_from(other));
}

// Both ends are clamped to the text.
static inline Str str_slice(Str text, size_t start, size_t end) {
    if (end > text.len) end = text.len;
    return start < end ? (Str){text.ptr + start, end - start} : S("");
}

static inline Str str_skip(Str text, size_t count) {
    return str_slice(text, count, text.len);
}

static inline bool str_starts_with(Str text, Str prefix) {
    return text.len >= prefix.len && str_eq((Str){text.ptr, prefix.len}, prefix);
}

static inline bool str_ends_with(Str text, Str suffix) {
    return text.len >= suffix.len && str_starts_with(str_skip(text, text.len - suffix.len), suffix);
}

// A cheap one-bit hash. A mask of several texts' bits is a quick test that a text is none of them.
static inline uint64_t str_bit(Str text) {
    if (text.len == 0) return 1;
    size_t mixed = (uint8_t)text.ptr[0] + 5U * (uint8_t)text.ptr[text.len - 1] + 11 * text.len;
    return (uint64_t)1 << mixed % 64;
}

static inline bool byte_is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static inline bool ascii_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline int ascii_lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

// The number that a text of decimal digits stands for. -1 for any other text, and above `most`.
static inline int64_t str_to_count(Str text, uint32_t most) {
    int64_t count = text.len ? 0 : -1;
    for (size_t i = 0; i < text.len; i++) {
        count = count * 10 + (text.ptr[i] - '0');
        if (!ascii_is_digit(text.ptr[i]) || count > most) return -1;
    }
    return count;
}

// These lists end with NULL, and may themselves be NULL.
bool str_is_any(Str text, const char *const *names);
bool str_starts_with_any(Str text, const char *const *prefixes);
bool str_ends_with_any(Str text, const char *const *suffixes);
bool str_contains_any(Str text, const char *const *parts);

// Ignores the case of ASCII letters.
bool str_starts_in_any_case(Str text, Str prefix);
int str_compare(Str a, Str b);
// For sorting and searching items that are a Str, or whose first member is one.
int str_compare_keys(const void *a, const void *b);
size_t str_find(Str text, Str needle, size_t from);
size_t str_find_last(Str text, char byte);
bool str_contains(Str text, Str needle);
// Removes ASCII white space from both ends.
Str str_trim(Str text);
// Only for text that comes from no Host. Files are read with host_read_text.
Str str_without_bom(Str text);
// Returns what comes before the first separator and leaves what follows it in `rest`.
Str str_cut(Str *rest, char separator);
// XXH3, for tables, checksums and the identity of contents.
uint64_t str_hash(Str text);
// The hash of a sequence, from the hash so far and the next number. Order matters.
uint64_t hash_combine(uint64_t hash, uint64_t next);

// The results of these six are followed by a NUL that `len` does not count.
Str str_copy(Arena *out, Str text);
const char *str_to_c(Arena *out, Str text);
Str str_concat(Arena *out, Str a, Str b);
Str str_join(Arena *out, StrList parts, Str separator);
Str str_repeat(Arena *out, Str text, size_t times);
__attribute__((format(printf, 2, 3))) Str str_format(Arena *out, const char *format, ...);
// Replaces every `needle`, which is not empty. A text without one is returned as it is.
Str str_replace(Arena *out, Str text, Str needle, Str replacement);

bool strlist_contains(StrList list, Str text);
void strlist_add_copies(Arena *out, StrList *list, StrList more);
void strlist_sort(StrList list);

// Start one with {.arena = arena}.
typedef struct {
    Arena *arena;
    char *ptr;
    size_t len;
    size_t capacity;
} StrBuf;

// Makes room for that many more bytes.
void strbuf_reserve(StrBuf *buffer, size_t extra);

// Adds bytes for the caller to fill in.
static inline char *strbuf_extend(StrBuf *buffer, size_t extra) {
    if (buffer->len + extra >= buffer->capacity) strbuf_reserve(buffer, extra);
    char *added = buffer->ptr + buffer->len;
    buffer->len += extra;
    added[extra] = '\0';
    return added;
}

static inline void strbuf_add(StrBuf *buffer, Str text) {
    if (text.len) memcpy(strbuf_extend(buffer, text.len), text.ptr, text.len);
}

static inline void strbuf_add_byte(StrBuf *buffer, char byte) {
    *strbuf_extend(buffer, 1) = byte;
}

void strbuf_add_c(StrBuf *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void strbuf_format(StrBuf *buffer, const char *format, ...);
// NUL-terminated, and valid until the next addition.
Str strbuf_str(const StrBuf *buffer);
