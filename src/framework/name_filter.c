#include "framework/name_filter.h"

#include "base/map.h"
#include "base/regex.h"

bool title_pattern_fits(TitlePattern pattern, Str title) {
    StrList pieces = pattern.pieces;
    if (pieces.count == 0) return true;
    if (pieces.count == 1) return str_eq(pieces.items[0], title);
    if (!str_starts_with(title, pieces.items[0])) return false;
    Str rest = str_skip(title, pieces.items[0].len);
    for (size_t i = 1; i + 1 < pieces.count; i++) {
        if (pieces.items[i].len == 0) continue;
        size_t at = str_find(rest, pieces.items[i], 0);
        if (at == STR_NOT_FOUND) return false;
        rest = str_skip(rest, at + pieces.items[i].len);
    }
    return str_ends_with(rest, array_last(&pieces));
}

bool title_path_leads_to(TitlePath path, StrList titles) {
    if (path.count > titles.count) return false;
    for (size_t i = 0; i < path.count; i++) {
        if (!title_pattern_fits(path.items[i], titles.items[i])) return false;
    }
    return true;
}

void title_pattern_add_regex(StrBuf *regex, TitlePattern pattern) {
    for (size_t i = 0; i < pattern.pieces.count; i++) {
        if (i > 0) strbuf_add(regex, S("[\\s\\S]*"));
        regex_add_literal(regex, pattern.pieces.items[i]);
    }
}

static Str full_name_regex(Arena *out, const NamedTest *test, Str separator) {
    StrBuf regex = {.arena = out};
    size_t depth = test->test_depth ? test->test_depth : test->titles.count;
    strbuf_add_byte(&regex, '^');
    for (size_t i = 0; i < depth; i++) {
        if (i > 0) regex_add_literal(&regex, separator);
        title_pattern_add_regex(&regex, test->titles.items[i]);
    }
    if (test->test_depth) {
        strbuf_add_byte(&regex, '$');
    } else {
        regex_add_literal(&regex, separator);
    }
    return strbuf_str(&regex);
}

Str name_filter_regex(Arena *out, NameFilter filter, Str separator) {
    if (filter.tests.count == 0) return filter.pattern;
    StrList choices = {0};
    Map seen = {0};
    for (size_t i = 0; i < filter.tests.count; i++) {
        Str choice = full_name_regex(out, &filter.tests.items[i], separator);
        if (map_get(&seen, choice)) continue;
        map_put(out, &seen, choice, &filter.tests.items[i]);
        array_push(out, &choices, choice);
    }
    return str_join(out, choices, S("|"));
}

bool name_filter_has_twins(NameFilter filter) {
    for (size_t i = 0; i < filter.tests.count; i++) {
        if (filter.tests.items[i].has_twin) return true;
    }
    return false;
}
