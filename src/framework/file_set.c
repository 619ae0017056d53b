#include "framework/file_set.h"

#include "base/path.h"

static int lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

static bool contains_in_any_case(Str text, Str needle) {
    for (size_t start = 0; start + needle.len <= text.len; start++) {
        size_t same = 0;
        while (same < needle.len && lower(text.ptr[start + same]) == lower(needle.ptr[same]))
            same++;
        if (same == needle.len) return true;
    }
    return false;
}

static bool pattern_matches(const Pattern *pattern, Str path) {
    if (pattern->base.len) {
        if (!path_is_inside(path, pattern->base)) return false;
        path = str_skip(path, pattern->base.len + !path_is_root(pattern->base));
    }
    switch (pattern->kind) {
    case PATTERN_GLOB: return glob_matches(pattern->glob, path);
    case PATTERN_REGEX: return regex_test(pattern->regex, path) == REGEX_MATCH;
    case PATTERN_SUBSTRING: return contains_in_any_case(path, pattern->text);
    case PATTERN_PATH: break;
    }
    return true;
}

const Pattern *patterns_match(PatternList patterns, Str path) {
    bool are_all_negated = true;
    for (size_t i = patterns.count; i-- > 0;) {
        const Pattern *pattern = &patterns.items[i];
        if (pattern_matches(pattern, path)) return pattern->is_negated ? NULL : pattern;
        are_all_negated &= pattern->is_negated;
    }
    return are_all_negated && patterns.count ? &patterns.items[0] : NULL;
}

static Fit file_set_fit(const FileSet *set, Str path) {
    if (set->roots.count && !patterns_match(set->roots, path))
        return (Fit){FIT_OUTSIDE_ROOTS, set, NULL};
    const Pattern *included = patterns_match(set->include, path);
    if (!included) return (Fit){FIT_NOT_INCLUDED, set, NULL};
    if (set->extensions.count &&
        !strlist_contains(set->extensions, str_skip(path_extension(path), 1)))
        return (Fit){FIT_WRONG_EXTENSION, set, NULL};
    const Pattern *excluded = patterns_match(set->exclude, path);
    if (excluded) return (Fit){FIT_EXCLUDED, set, excluded};
    if (set->filters.count && !patterns_match(set->filters, path))
        return (Fit){FIT_FILTERED_OUT, set, NULL};
    return (Fit){FIT_MATCH, set, included};
}

Fit file_sets_fit(FileSetList sets, Str path) {
    Fit best = {0};
    for (size_t i = 0; i < sets.count && best.kind != FIT_MATCH; i++) {
        Fit fit = file_set_fit(sets.items[i], path);
        if (!best.set || fit.kind > best.kind) best = fit;
    }
    return best;
}
