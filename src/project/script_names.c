#include "project/script_names.h"

#include "base/glob.h"

static bool fits_regex(Arena *scratch, Str source, Str name) {
    const Regex *regex = regex_compile(scratch, source, S("")).regex;
    return regex && regex_test(regex, name) == REGEX_MATCH;
}

static Str as_path(Arena *out, Str name) {
    StrBuf path = {.arena = out};
    for (size_t i = 0; i < name.len; i++) {
        Str letter = str_slice(name, i, i + 1);
        strbuf_add(&path, str_is(letter, ":") ? S("/") : str_is(letter, "/") ? S(":") : letter);
    }
    return strbuf_str(&path);
}

static bool fits_parts(Arena *scratch, Str pattern, Str name) {
    if (!glob_has_wildcards(pattern) || glob_is_negated(pattern)) return str_eq(pattern, name);
    const Glob *glob = glob_compile(scratch, as_path(scratch, pattern), 0).glob;
    return glob && glob_matches(glob, as_path(scratch, name));
}

static bool fits_wildcard(Arena *scratch, Str pattern, Str name) {
    if (!str_contains(pattern, S("*"))) return str_eq(pattern, name);
    size_t omission = str_find(pattern, S("(!"), 0);
    if (omission != STR_NOT_FOUND) {
        Str rest = str_skip(pattern, omission + 2);
        if (fits_regex(scratch, str_cut(&rest, ')'), name)) return false;
        pattern = str_concat(scratch, str_slice(pattern, 0, omission), rest);
    }
    Str prefix = str_cut(&pattern, '*');
    return str_starts_with(name, prefix) && str_ends_with(str_skip(name, prefix.len), pattern);
}

static bool fits(Arena *scratch, NamePattern pattern, Str name) {
    Str text = pattern.text;
    if (pattern.syntax == NAMES_BY_PARTS) return fits_parts(scratch, text, name);
    if (pattern.syntax == NAMES_BY_WILDCARD) return fits_wildcard(scratch, text, name);
    return text.len > 2 && str_starts_with(text, S("/")) && str_ends_with(text, S("/")) &&
           fits_regex(scratch, str_slice(text, 1, text.len - 1), name);
}

StrList scripts_matching(Arena *out, const Folder *package, NamePattern pattern) {
    const Json *scripts = package ? json_get(package->manifest, "scripts") : NULL;
    StrList names = {0};
    for (size_t i = 0; scripts && i < scripts->count; i++) {
        if (fits(out, pattern, scripts->items[i].key))
            array_push(out, &names, scripts->items[i].key);
    }
    return names;
}
