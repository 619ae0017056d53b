// A glob becomes a regular expression, which is what the tools themselves match with.
#include "base/glob.h"

#include "base/regex.h"

#include <stdlib.h>

enum { PATTERN_LIMIT = 4096, REGEX_LIMIT = 1 << 16, DEPTH_LIMIT = 32, RANGE_LIMIT = 1000 };

struct Glob {
    const Regex *regex;
    Str prefix; // literal text that every match starts with
    Str suffix; // and ends with
    bool is_negated;
    bool matches_name; // the regex applies to the last segment alone
};

typedef struct {
    StrBuf regex;
    unsigned flags;
    int depth;
    bool is_too_large;
} Translation;

// A piece of the pattern, and whether its ends are also those of a path segment.
typedef struct {
    Str text;
    bool starts_segment;
    bool ends_segment;
} Piece;

static void translate(Translation *translation, Piece piece);

static char byte_at(Str text, size_t at) {
    return at < text.len ? text.ptr[at] : '\0';
}

static size_t class_end(Str text, size_t open) {
    size_t at = open + 1;
    if (byte_is_one_of(byte_at(text, at), "!^")) at++;
    if (byte_at(text, at) == ']') at++;
    for (; at < text.len && text.ptr[at] != '/'; at++) {
        if (text.ptr[at] == ']') return at;
        size_t named = str_starts_with(str_skip(text, at), S("[:")) ? str_find(text, S(":]"), at)
                                                                    : STR_NOT_FOUND;
        if (named != STR_NOT_FOUND) at = named + 1;
        if (text.ptr[at] == '\\') at++;
    }
    return STR_NOT_FOUND;
}

// The first `wanted` from `at` on that is outside every nested bracket.
static size_t find_outer(Str text, size_t at, char wanted) {
    for (int depth = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == wanted && depth == 0) return at;
        if (byte == '\\') at++;
        if (byte == '(' || byte == '{') depth++;
        if ((byte == ')' || byte == '}') && depth > 0) depth--;
    }
    return STR_NOT_FOUND;
}

static void add(Translation *translation, const char *text) {
    strbuf_add_c(&translation->regex, text);
}

static void add_literal(Translation *translation, char byte) {
    if (byte_is_one_of(byte, "\\^$.*+?()[]{}|")) add(translation, "\\");
    strbuf_add_byte(&translation->regex, byte);
}

static void forbid_dot(Translation *translation, bool starts_segment) {
    if (starts_segment && !(translation->flags & GLOB_DOT)) add(translation, "(?!\\.)");
}

static void add_any_segment(Translation *translation) {
    forbid_dot(translation, true);
    add(translation, "[^/]*");
}

static void add_alternatives(Translation *translation, Piece piece, char separator) {
    add(translation, "(?:");
    for (Str rest = piece.text;;) {
        size_t end = find_outer(rest, 0, separator);
        piece.text = str_slice(rest, 0, end);
        translate(translation, piece);
        if (end == STR_NOT_FOUND) break;
        add(translation, "|");
        rest = str_skip(rest, end + 1);
    }
    add(translation, ")");
}

static size_t add_named_class(Translation *translation, Str text) {
    static const char *const classes[][2] = {
        {"[:alnum:]", "a-zA-Z0-9"}, {"[:alpha:]", "a-zA-Z"},     {"[:digit:]", "0-9"},
        {"[:lower:]", "a-z"},       {"[:upper:]", "A-Z"},        {"[:space:]", "\\s"},
        {"[:word:]", "\\w"},        {"[:xdigit:]", "a-fA-F0-9"}, {"[:blank:]", " \\t"},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!str_starts_with(text, str_from(classes[i][0]))) continue;
        add(translation, classes[i][1]);
        return strlen(classes[i][0]);
    }
    return 0;
}

static void add_class(Translation *translation, Str whole) {
    Str members = str_slice(whole, 1, whole.len - 1);
    bool is_negated = byte_is_one_of(members.ptr[0], "!^");
    add(translation, is_negated ? "(?:[^/" : "(?:[");
    for (size_t at = is_negated; at < members.len;) {
        size_t named = add_named_class(translation, str_skip(members, at));
        at += named;
        if (named) continue;
        if (members.ptr[at] == '\\' && at + 1 < members.len) at++;
        add_literal(translation, members.ptr[at++]);
    }
    add(translation, "]");
    if (translation->flags & GLOB_PICOMATCH) { // `[id]` also matches a folder of that very name
        add(translation, "|");
        for (size_t at = 0; at < whole.len; at++) add_literal(translation, whole.ptr[at]);
    }
    add(translation, ")");
}

static bool parse_bound(Str text, long *value) {
    *value = 0;
    if (text.len == 0 || text.len > 9) return false;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] < '0' || text.ptr[i] > '9') return false;
        *value = *value * 10 + (text.ptr[i] - '0');
    }
    return true;
}

static bool is_letter(Str text) {
    return text.len == 1 && (text.ptr[0] | 0x20) >= 'a' && (text.ptr[0] | 0x20) <= 'z';
}

static bool add_range(Translation *translation, Str text) {
    size_t dots = str_find(text, S(".."), 0);
    if (dots == STR_NOT_FOUND) return false;
    Str from = str_slice(text, 0, dots);
    Str to = str_skip(text, dots + 2);
    if (is_letter(from) && is_letter(to)) {
        bool is_rising = from.ptr[0] < to.ptr[0];
        strbuf_format(&translation->regex, "[%c-%c]", *(is_rising ? from : to).ptr,
                      *(is_rising ? to : from).ptr);
        return true;
    }
    long first = 0;
    long last = 0;
    if (!parse_bound(from, &first) || !parse_bound(to, &last)) return false;
    translation->is_too_large |= labs(last - first) > RANGE_LIMIT;
    if (translation->is_too_large) return true;
    int width = from.ptr[0] == '0' ? (int)from.len : 0;
    add(translation, "(?:");
    for (long number = first; number != last; number += first < last ? 1 : -1)
        strbuf_format(&translation->regex, "%0*ld|", width, number);
    strbuf_format(&translation->regex, "%0*ld)", width, last);
    return true;
}

// The two families differ in how much of what follows `!(...)` takes part in the negation.
static void add_negation(Translation *translation, Piece inner, Str rest) {
    Str tail = str_slice(rest, 0, find_outer(rest, 0, '/'));
    bool is_whole =
        !(translation->flags & GLOB_PICOMATCH) || rest.len == 0 ||
        (str_contains(inner.text, S("*")) && str_find_last(rest, '.') == 0 && tail.len == rest.len);
    forbid_dot(translation, inner.starts_segment);
    add(translation, "(?!");
    add_alternatives(translation, inner, '|');
    if (is_whole) {
        translate(translation, (Piece){.text = tail, .ends_segment = true});
        add(translation, "(?:/|$)");
    }
    add(translation, ")[^/]*?");
}

// Translates the group that `piece` starts with, and returns its length; 0 if there is none.
static size_t add_group(Translation *translation, Piece piece) {
    Str text = piece.text;
    char kind = text.ptr[0];
    bool is_extglob = byte_is_one_of(kind, "?*+@!") && byte_at(text, 1) == '(';
    bool is_plain = kind == '(' && (translation->flags & GLOB_PICOMATCH);
    if (!is_extglob && !is_plain && kind != '{') return 0;
    size_t start = is_extglob ? 2 : 1;
    size_t end = find_outer(text, start, kind == '{' ? '}' : ')');
    if (end == STR_NOT_FOUND) return 0;
    Str rest = str_skip(text, end + 1);
    Piece inner = {str_slice(text, start, end), piece.starts_segment,
                   rest.len ? rest.ptr[0] == '/' : piece.ends_segment};
    if (kind == '{' && find_outer(inner.text, 0, ',') == STR_NOT_FOUND)
        return add_range(translation, inner.text) ? end + 1 : 0;
    if (kind == '!') {
        add_negation(translation, inner, rest);
        return end + 1;
    }
    add_alternatives(translation, inner, kind == '{' ? ',' : '|');
    if (byte_is_one_of(kind, "?*+")) strbuf_add_byte(&translation->regex, kind);
    if (is_plain && byte_is_one_of(byte_at(rest, 0), "?+") && byte_at(rest, 1) != '(')
        strbuf_add_byte(&translation->regex, text.ptr[++end]);
    return end + 1;
}

static size_t add_globstar(Translation *translation, Piece piece) {
    if (piece.starts_segment && str_starts_with(piece.text, S("**/"))) {
        size_t length = 3;
        while (str_starts_with(str_skip(piece.text, length), S("**/"))) length += 3;
        add(translation, "(?:");
        add_any_segment(translation);
        add(translation, "/)*");
        return length;
    }
    bool is_bare = piece.starts_segment && str_is(piece.text, "**");
    if (!piece.ends_segment || !(is_bare || str_is(piece.text, "/**"))) return 0;
    if (is_bare) add_any_segment(translation);
    add(translation, "(?:/");
    add_any_segment(translation);
    add(translation, ")*");
    return piece.text.len;
}

static size_t add_simple(Translation *translation, Piece piece) {
    Str text = piece.text;
    char byte = text.ptr[0];
    size_t length = 1;
    size_t end = byte == '[' ? class_end(text, 0) : STR_NOT_FOUND;
    if (end != STR_NOT_FOUND) {
        add_class(translation, str_slice(text, 0, end + 1));
        return end + 1;
    }
    if (byte == '*' || byte == '?') {
        forbid_dot(translation, piece.starts_segment);
        add(translation, byte == '*' ? "[^/]*" : "[^/]");
        while (byte == '*' && byte_at(text, length) == '*' && byte_at(text, length + 1) != '(')
            length++;
        return length;
    }
    if (byte == '\\' && text.len > 1) length++;
    add_literal(translation, text.ptr[length - 1]);
    return length;
}

static void translate(Translation *translation, Piece piece) {
    translation->is_too_large |= ++translation->depth > DEPTH_LIMIT;
    while (piece.text.len && !translation->is_too_large) {
        size_t length = add_globstar(translation, piece);
        if (!length) length = add_group(translation, piece);
        if (!length) length = add_simple(translation, piece);
        Str done = str_slice(piece.text, 0, length);
        piece.starts_segment = str_ends_with(done, S("/")) || str_ends_with(done, S("/}")) ||
                               str_ends_with(done, S("/,}"));
        piece.text = str_skip(piece.text, length);
        translation->is_too_large |= translation->regex.len > REGEX_LIMIT;
    }
    translation->depth--;
}

static size_t literal_length(Str pattern) {
    size_t length = 0;
    while (length < pattern.len && !byte_is_one_of(pattern.ptr[length], "*?[{(\\")) length++;
    return length;
}

bool glob_has_wildcards(Str pattern) {
    return literal_length(pattern) < pattern.len;
}

bool glob_is_negated(Str pattern) {
    return byte_at(pattern, 0) == '!' && byte_at(pattern, 1) != '(';
}

static Str literal_end(Str pattern) {
    size_t start = pattern.len;
    while (start > 0 && byte_is_one_of(pattern.ptr[start - 1], ".abcdefghijklmnopqrstuvwxyz"))
        start--;
    bool is_plain = !str_contains(pattern, S("|")) && !str_ends_with(pattern, S("."));
    return str_skip(pattern, is_plain ? start : pattern.len);
}

GlobResult glob_compile(Arena *out, Str pattern, unsigned flags) {
    Glob *glob = arena_new(out, Glob);
    for (; glob_is_negated(pattern); pattern = str_skip(pattern, 1))
        glob->is_negated = !glob->is_negated;
    while (str_starts_with(pattern, S("./"))) pattern = str_skip(pattern, 2);
    // picomatch reads `**.js`, with no slash anywhere, as `**/*.js`.
    if ((flags & GLOB_PICOMATCH) && str_starts_with(pattern, S("**.")) &&
        !str_contains(pattern, S("/")))
        pattern = str_concat(out, S("**/"), str_skip(pattern, 1));
    glob->matches_name = (flags & GLOB_DOT) && str_starts_with(pattern, S("**/")) &&
                         str_find_last(pattern, '/') == 2 &&
                         str_find(pattern, S("**"), 3) == STR_NOT_FOUND;
    size_t prefix = str_find_last(str_slice(pattern, 0, literal_length(pattern)), '/');
    if (prefix != STR_NOT_FOUND && !(flags & GLOB_IGNORE_CASE))
        glob->prefix = str_copy(out, str_slice(pattern, 0, prefix));
    if (!(flags & GLOB_IGNORE_CASE)) glob->suffix = str_copy(out, literal_end(pattern));

    Translation translation = {
        .regex = {.arena = out}, .flags = flags, .is_too_large = pattern.len > PATTERN_LIMIT};
    add(&translation, "^");
    translate(&translation, (Piece){str_skip(pattern, glob->matches_name ? 3 : 0), true, true});
    add(&translation, "$");
    if (translation.is_too_large)
        return (GlobResult){.error = {.code = ERROR_TOO_LARGE, .message = S("it is too complex")}};
    RegexResult compiled = regex_compile(out, strbuf_str(&translation.regex),
                                         flags & GLOB_IGNORE_CASE ? S("i") : S(""));
    glob->regex = compiled.regex;
    return (GlobResult){compiled.regex ? glob : NULL, compiled.error};
}

RegexOutcome glob_test(const Glob *glob, Str path) {
    size_t slash = glob->matches_name ? str_find_last(path, '/') : STR_NOT_FOUND;
    if (slash != STR_NOT_FOUND) path = str_skip(path, slash + 1);
    bool may_match = str_starts_with(path, glob->prefix) &&
                     (str_ends_with(path, glob->suffix) || str_ends_with(path, S("/")));
    RegexOutcome outcome = may_match ? regex_test(glob->regex, path) : REGEX_NO_MATCH;
    if (outcome == REGEX_GAVE_UP || !glob->is_negated) return outcome;
    return outcome == REGEX_MATCH ? REGEX_NO_MATCH : REGEX_MATCH;
}

bool glob_matches(const Glob *glob, Str path) {
    return glob_test(glob, path) == REGEX_MATCH;
}
