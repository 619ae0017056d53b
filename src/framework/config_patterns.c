// Turning the strings of a config into patterns.
#include "base/path.h"
#include "framework/config.h"

typedef struct {
    const Glob *glob;
    const Regex *regex;
    Error error;
} Compiled;

static const Compiled *compile(PatternCache *cache, Str text, unsigned glob_flags,
                               const Str *regex_flags) {
    Arena scratch = {0};
    Str key = regex_flags ? str_format(&scratch, "/%.*s/%.*s", STR_ARG(text), STR_ARG(*regex_flags))
                          : str_format(&scratch, "%u %.*s", glob_flags, STR_ARG(text));
    Compiled *compiled = map_get(&cache->compiled, key);
    if (!compiled) {
        compiled = arena_new(cache->arena, Compiled);
        if (regex_flags) {
            RegexResult result = regex_compile(cache->arena, text, *regex_flags);
            *compiled = (Compiled){.regex = result.regex, .error = result.error};
        } else {
            GlobResult result = glob_compile(cache->arena, text, glob_flags);
            *compiled = (Compiled){.glob = result.glob, .error = result.error};
        }
        map_put(cache->arena, &cache->compiled, str_copy(cache->arena, key), compiled);
    }
    arena_free(&scratch);
    return compiled;
}

// Moves the folders that a glob starts with into its base, where their names are only text.
static Str rebase(Str glob, Str *base) {
    if (path_is_absolute(glob)) {
        while (base->len && !path_is_inside(glob, *base))
            *base = path_is_root(*base) ? S("") : path_parent(*base);
        if (base->len) glob = str_skip(glob, base->len + !path_is_root(*base));
    }
    while (base->len) {
        Str rest = glob;
        Str segment = str_cut(&rest, '/');
        if (str_is(segment, "..")) {
            *base = path_parent(*base);
        } else if (!str_is(segment, ".") && (segment.len || !rest.len)) {
            break;
        }
        glob = rest;
    }
    return glob;
}

Error pattern_from_glob(PatternCache *cache, Str text, Str base, unsigned flags, Pattern *pattern) {
    bool is_negated = glob_is_negated(text);
    Str glob = str_skip(text, is_negated);
    if (str_contains_any(glob, (const char *const[]){"//", "/./", "/..", NULL}))
        glob = path_normalize(cache->arena, glob);
    glob = rebase(glob, &base);
    if (str_ends_with(glob, S("/"))) glob.len--;
    const Compiled *compiled = compile(cache, glob, flags, NULL);
    *pattern = (Pattern){
        .kind = PATTERN_GLOB,
        .text = str_copy(cache->arena, text),
        .base = str_copy(cache->arena, base),
        .is_negated = is_negated,
        .glob = compiled->glob,
    };
    return compiled->error;
}

FileSet *config_new_set(ConfigReader *reader) {
    FileSet *set = arena_new(reader->arena, FileSet);
    array_push(reader->arena, &reader->sets, set);
    return set;
}

static void add(ConfigReader *reader, PatternList *list, Pattern pattern, Str origin, Error error) {
    if (error.code) {
        config_problem(reader, error.code, (Location){0},
                       str_format(reader->scratch, "the pattern %.*s (%.*s) is left out: %.*s",
                                  STR_ARG(pattern.text), STR_ARG(origin), STR_ARG(error.message)));
        return;
    }
    bool is_same_origin = list->count && str_eq(array_last(list).origin, origin);
    pattern.origin = is_same_origin ? array_last(list).origin : str_copy(reader->arena, origin);
    array_push(reader->arena, list, pattern);
}

void config_add_globs(ConfigReader *reader, PatternList *list, Setting globs, Str base,
                      unsigned flags) {
    for (size_t i = 0; i < globs.values.count; i++) {
        Pattern pattern;
        Error error =
            pattern_from_glob(reader->patterns, globs.values.items[i], base, flags, &pattern);
        add(reader, list, pattern, globs.origin, error);
    }
}

void config_add_regexes(ConfigReader *reader, PatternList *list, Setting sources, Str flags) {
    for (size_t i = 0; i < sources.values.count; i++) {
        Str text = str_copy(reader->arena, sources.values.items[i]);
        const Compiled *compiled = compile(reader->patterns, text, 0, &flags);
        Pattern pattern = {.kind = PATTERN_REGEX, .text = text, .regex = compiled->regex};
        add(reader, list, pattern, sources.origin, compiled->error);
    }
}

void config_add_paths(ConfigReader *reader, PatternList *list, Setting paths, Str base) {
    for (size_t i = 0; i < paths.values.count; i++) {
        Str path = path_resolve(reader->scratch, base, paths.values.items[i]);
        Str real = reader->host->real_path(reader->host, reader->scratch, path);
        path = str_copy(reader->arena, real.len ? real : path);
        add(reader, list, (Pattern){.kind = PATTERN_PATH, .text = path, .base = path}, paths.origin,
            (Error){0});
    }
}

void config_add_substrings(ConfigReader *reader, PatternList *list, Setting texts, Str base) {
    for (size_t i = 0; i < texts.values.count; i++) {
        Str folder = base;
        Str text = rebase(texts.values.items[i], &folder);
        Pattern pattern = {.kind = PATTERN_SUBSTRING,
                           .text = str_copy(reader->arena, text),
                           .base = str_copy(reader->arena, folder)};
        add(reader, list, pattern, texts.origin, (Error){0});
    }
}

void config_add_members(ConfigReader *reader, Setting globs, Str base) {
    // Made absolute, so that src/project can tell which folder each one names.
    for (size_t i = 0; i < globs.values.count; i++) {
        Str text = globs.values.items[i];
        bool is_negated = glob_is_negated(text);
        Str path = path_resolve(reader->scratch, base, str_skip(text, is_negated));
        Str glob = str_concat(reader->scratch, is_negated ? S("!") : S(""), path);
        Setting one = {.values = {.items = &glob, .count = 1}, .origin = globs.origin};
        config_add_globs(reader, &reader->members, one, base, GLOB_DOT | GLOB_PICOMATCH);
    }
}
