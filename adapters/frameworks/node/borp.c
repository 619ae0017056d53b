#include "frameworks/node/borp.h"

#include "base/path.h"
#include "frameworks/common/yaml_config.h"

const FlagGroup borp_flags[] = {
    {TAKES_VALUE, FLAG_KEEP, "--test-timeout|--timeout|-t --test-concurrency|--concurrency|-c"},
    {TAKES_VALUE, FLAG_DROP,
     "--pattern|-p --ignore|-i --reporter|-r --coverage-exclude|-X --lines --branches --functions "
     "--statements --post-compile|-P"},
    {TAKES_NOTHING, FLAG_DROP,
     "--only|-o --watch|-w --coverage|-C --check-coverage --coverage-html --no-timeout "
     "--no-typescript|-T"},
    {0},
};

static Setting configured_files(ConfigReader *reader) {
    static const char *const names[] = {".borp.yaml", ".borp.yml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Str path = path_child(reader->scratch, reader->cwd, str_from(names[i]));
        if (reader->host->kind_of(reader->host, path) != FILE_REGULAR) continue;
        Setting files = config_strings(reader, yaml_config_load(reader, path), "files", NULL);
        files.origin = str_format(reader->scratch, "files in %s", names[i]);
        return files;
    }
    return (Setting){0};
}

// Only a name with a star is a glob, and may be negated. Returns whether there are any.
static bool add_named(ConfigReader *reader, FileSet *set, Setting named) {
    for (size_t i = 0; i < named.values.count; i++) {
        Str name = named.values.items[i];
        Setting one = {.values = {.items = &name, .count = 1}, .origin = named.origin};
        if (!str_contains(name, S("*"))) {
            config_add_paths(reader, &set->include, one, reader->cwd);
            continue;
        }
        bool is_negated = str_starts_with(name, S("!"));
        name = str_skip(name, is_negated);
        config_add_globs(reader, is_negated ? &set->exclude : &set->include, one, reader->cwd, 0);
    }
    return named.values.count > 0;
}

void borp_add_files(ConfigReader *reader, FileSet *set) {
    static const char *const defaults[] = {"**/*.test.{js,mjs,cjs,ts,mts,cts}", NULL};
    config_add_globs(reader, &set->exclude, config_option(reader, "--ignore"), reader->cwd,
                     GLOB_DOT);
    bool has_arguments = add_named(reader, set, config_arguments(reader));
    if (add_named(reader, set, configured_files(reader)) || has_arguments) return;
    Setting pattern = config_option(reader, "--pattern");
    config_add_globs(reader, &set->include,
                     pattern.values.count ? pattern : config_defaults(reader, defaults),
                     reader->cwd, 0);
}
