#include "frameworks/common/patterns.h"

#include "base/path.h"

enum { GLOB_FLAGS = GLOB_DOT | GLOB_PICOMATCH };

void patterns_exclude(ConfigReader *reader, FileSet *set, Str glob, Str origin, Str folder) {
    if (glob_is_negated(glob)) return;
    Str stem = str_slice(glob, 0, glob.len - str_ends_with(glob, S("/")));
    Str deep = str_ends_with(stem, S("/**")) ? stem : str_concat(reader->scratch, stem, S("/**"));
    size_t count = set->exclude.count;
    config_add_globs(reader, &set->exclude, (Setting){{&deep, 1, 1}, origin, false}, folder,
                     GLOB_FLAGS);
    if (set->exclude.count > count) array_last(&set->exclude).text = str_copy(reader->arena, glob);
}

void patterns_include(ConfigReader *reader, FileSet *set, Setting include, Str folder) {
    for (size_t i = 0; i < include.values.count; i++) {
        Str glob = include.values.items[i];
        if (glob_is_negated(glob)) {
            patterns_exclude(reader, set, str_skip(glob, 1), include.origin, folder);
        } else {
            config_add_globs(reader, &set->include, (Setting){{&glob, 1, 1}, include.origin, false},
                             folder, GLOB_FLAGS);
        }
    }
}

void patterns_filter(ConfigReader *reader, FileSet *set) {
    Str root = config_last_option(reader, "--root");
    for (size_t i = 0; i < reader->arguments.count; i++) {
        Setting one = {{&reader->arguments.items[i], 1, 1}, reader->script, false};
        if (str_contains(reader->arguments.items[i], S("*"))) {
            config_add_globs(reader, &set->filters, one, reader->cwd, GLOB_FLAGS);
        } else {
            config_add_substrings(reader, &set->filters, one, reader->cwd);
            if (root.len)
                config_add_substrings(reader, &set->filters, one,
                                      path_resolve(reader->scratch, reader->cwd, root));
        }
    }
}

bool patterns_match_name(ConfigReader *reader, Str pattern, Str name) {
    StrBuf source = {.arena = reader->scratch};
    for (size_t i = 0; i < pattern.len; i++) {
        char byte = pattern.ptr[i];
        if (strchr("*.+?^${}()|[]\\", byte)) strbuf_add_byte(&source, byte == '*' ? '.' : '\\');
        strbuf_add_byte(&source, byte);
    }
    Str whole = str_format(reader->scratch, "^%.*s$", STR_ARG(strbuf_str(&source)));
    const Regex *regex = regex_compile(reader->scratch, whole, S("i")).regex;
    return regex && regex_test(regex, name) == REGEX_MATCH;
}

bool patterns_select_project(ConfigReader *reader, Str name, bool negations_win) {
    StrList wanted = config_option(reader, "--project").values;
    if (!wanted.count || !name.len) return true;
    bool is_selected = false;
    bool are_all_negated = true;
    for (size_t i = 0; i < wanted.count; i++) {
        bool is_negated = str_starts_with(wanted.items[i], S("!"));
        bool matches = patterns_match_name(reader, str_skip(wanted.items[i], is_negated), name);
        are_all_negated &= is_negated;
        if (!is_negated || !negations_win) {
            is_selected |= matches != is_negated;
        } else if (matches) {
            return false;
        }
    }
    return is_selected || (negations_win && are_all_negated);
}
