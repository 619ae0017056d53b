#include "base/path.h"
#include "framework/config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config"},
    {TAKES_NOTHING, FLAG_DROP, "--color --no-color --verbose"},
    {TAKES_VALUE, FLAG_KEEP,
     "--filter --filter-path --helper --require --reporter --random --seed --parallel"},
    {0},
};

// An argument such as `TZ=UTC` sets a variable. Returns the other arguments.
static Setting read_arguments(ConfigReader *reader, Str *config) {
    Setting files = {.origin = reader->script};
    for (size_t i = 0; i < reader->arguments.count; i++) {
        Str value = reader->arguments.items[i];
        if (!str_contains(value, S("=")))
            array_push(reader->scratch, &files.values, value);
        else if (str_is(str_cut(&value, '='), "JASMINE_CONFIG_PATH"))
            *config = value;
    }
    return files;
}

// A negated glob excludes, wherever it is in the list.
static void add_specs(ConfigReader *reader, Setting globs, Str base) {
    FileSet *set = config_new_set(reader);
    for (size_t i = 0; i < globs.values.count; i++) {
        bool is_negated = str_starts_with(globs.values.items[i], S("!"));
        Str glob = str_skip(globs.values.items[i], is_negated);
        config_add_globs(reader, is_negated ? &set->exclude : &set->include,
                         (Setting){{&glob, 1, 1}, globs.origin, false}, base,
                         is_negated ? GLOB_DOT : 0);
    }
}

static void add_loading(ConfigReader *reader, Value config, Str spec_folder) {
    Loading *loading = &reader->loading;
    loading_add_preload_globs(reader, loading, loading_strings(reader, loading, config, "helpers"),
                              spec_folder);
    loading_add_preload_globs(reader, loading, config_option(reader, "--helper").values,
                              spec_folder);
    loading_add_preloads(reader, loading, loading_strings(reader, loading, config, "requires"),
                         reader->cwd);
    loading_add_preloads(reader, loading, loading_strings(reader, loading, config, "loader"),
                         reader->cwd);
    loading->shares_process = true;
    loading->hook_mark = "^(before|after)(Each|All)\\s*\\(";
}

static void read_config(ConfigReader *reader) {
    Str from_variable = config_variable(reader, "JASMINE_CONFIG_PATH");
    Setting named = read_arguments(reader, &from_variable);
    if (from_variable.len && !config_last_option(reader, "--config").len)
        reader->config = path_resolve(reader->scratch, reader->cwd, from_variable);
    Value config = config_load(reader, reader->config, value_undefined());
    // Jasmine joins the two, also where the second is absolute.
    Str spec_folder = path_normalize(
        reader->scratch, str_format(reader->scratch, "%.*s/%.*s/.", STR_ARG(reader->cwd),
                                    STR_ARG(config_string(reader, config, "spec_dir"))));
    add_loading(reader, config, spec_folder);
    if (named.values.count)
        add_specs(reader, named, reader->cwd);
    else
        add_specs(reader, config_strings(reader, config, "spec_files", NULL), spec_folder);
}

const Detection jasmine_detection = {
    .packages = (const char *const[]){"jasmine", NULL},
    .entry = "bin/jasmine.js",
    .oldest_major = 3,
    .commands = (const char *const[]){"jasmine", NULL},
    .unrelated_commands =
        (const char *const[]){"init", "examples", "help", "version", "enumerate", "-h", "-v", NULL},
    .flags = flags,
    .forwards_arguments = true,
    .config_names = (const char *const[]){"spec/support/jasmine.mjs", "spec/support/jasmine.json",
                                          "spec/support/jasmine.js", NULL},
    .read_config = read_config,
};
