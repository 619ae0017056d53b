#include "framework/file_set.h"

#include "base/path.h"
#include "base/utf8.h"

static bool contains_in_any_case(Str text, Str needle) {
    for (size_t start = 0; start + needle.len <= text.len; start++) {
        if (str_starts_in_any_case(str_skip(text, start), needle)) return true;
    }
    return false;
}

static RegexOutcome pattern_test(const Pattern *pattern, Str path) {
    if (pattern->base.len) {
        if (!path_is_inside(path, pattern->base)) return REGEX_NO_MATCH;
        path = str_skip(path, pattern->base.len + !path_is_root(pattern->base));
    }
    switch (pattern->kind) {
    case PATTERN_GLOB: return glob_test(pattern->glob, path);
    case PATTERN_REGEX: return regex_test(pattern->regex, path);
    case PATTERN_SUBSTRING:
        return contains_in_any_case(path, pattern->text) ? REGEX_MATCH : REGEX_NO_MATCH;
    case PATTERN_PATH: break;
    }
    return REGEX_MATCH;
}

// A pattern that gives up is passed over, and put in `undecided`.
static const Pattern *last_match(PatternList patterns, Str path, const Pattern **undecided) {
    bool are_all_negated = true;
    for (size_t i = patterns.count; i-- > 0;) {
        const Pattern *pattern = &patterns.items[i];
        RegexOutcome outcome = pattern_test(pattern, path);
        if (outcome == REGEX_GAVE_UP) *undecided = pattern;
        if (outcome == REGEX_MATCH) return pattern->is_negated ? NULL : pattern;
        are_all_negated &= pattern->is_negated;
    }
    return are_all_negated && patterns.count ? &patterns.items[0] : NULL;
}

const Pattern *patterns_match(PatternList patterns, Str path) {
    const Pattern *undecided = NULL;
    return last_match(patterns, path, &undecided);
}

// A file that the patterns cannot decide counts as a test, so that no test is lost.
static Fit file_set_fit(const FileSet *set, Str path) {
    if (set->roots.count && !patterns_match(set->roots, path))
        return (Fit){.kind = FIT_OUTSIDE_ROOTS, .set = set};
    const Pattern *undecided = NULL;
    const Pattern *included = last_match(set->include, path, &undecided);
    if (!included) included = undecided;
    if (!included) return (Fit){.kind = FIT_NOT_INCLUDED, .set = set};
    if (set->extensions.count &&
        !strlist_contains(set->extensions, str_skip(path_extension(path), 1)))
        return (Fit){.kind = FIT_WRONG_EXTENSION, .set = set};
    const Pattern *excluded = last_match(set->exclude, path, &undecided);
    if (excluded) return (Fit){.kind = FIT_EXCLUDED, .set = set, .pattern = excluded};
    if (set->filters.count && !patterns_match(set->filters, path))
        return (Fit){.kind = FIT_FILTERED_OUT, .set = set};
    return (Fit){FIT_MATCH, set, included, undecided};
}

Fit file_sets_fit(FileSetList sets, Str path) {
    Arena scratch = {0};
    path = utf8_repair(&scratch, path); // as a framework sees it; no wildcard matches a bad byte
    Fit best = {0};
    for (size_t i = 0; i < sets.count && best.kind != FIT_MATCH; i++) {
        Fit fit = file_set_fit(sets.items[i], path);
        if (!best.set || fit.kind > best.kind) best = fit;
    }
    arena_free(&scratch);
    return best;
}
