#include "base/path.h"
#include "frameworks/common/patterns.h"

enum { GLOB_FLAGS = GLOB_PICOMATCH | GLOB_IGNORE_CASE };

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config"},
    {TAKES_NOTHING, FLAG_DROP, "--watch|-w --verbose|-v --color --no-color --tap|-t --tap-*"},
    {TAKES_NOTHING, FLAG_KEEP, "--update-snapshots|-u --serial|-s"},
    {TAKES_VALUE, FLAG_KEEP, "--match|-m --concurrency|-c --timeout|-T --node-arguments"},
    {0},
};

// AVA's globs start at the nearest package.json.
static Str project_folder(const ConfigReader *reader) {
    for (Str folder = reader->cwd;; folder = path_parent(folder)) {
        Str manifest = path_child(reader->scratch, folder, S("package.json"));
        if (reader->host->kind_of(reader->host, manifest) == FILE_REGULAR) return folder;
        if (path_is_root(folder)) return reader->cwd;
    }
}

// They are a list, or before version 8 also the keys of an object. The provider adds its own.
static StrList extensions_of(ConfigReader *reader, Value config) {
    static const char *const usual[] = {"cjs", "mjs", "js", NULL};
    static const char *const typed[] = {"ts", "cts", "mts", NULL};
    Value listed = config_get(reader, config, "extensions");
    const char *const *defaults = usual + !version_is_below(reader->version, 8, 0);
    StrList extensions = value_is(listed, OBJECT_PLAIN)
                             ? loading_keys(reader, &reader->loading, listed)
                             : config_strings(reader, config, "extensions", defaults).values;
    Value provider = config_get(reader, config, "typescript");
    if (provider.kind == VALUE_OBJECT)
        array_append(reader->scratch, &extensions,
                     config_strings(reader, provider, "extensions", typed).values);
    return extensions;
}

static void add_defaults(ConfigReader *reader, FileSet *set, Str folder) {
    static const char *const included[] = {"test.+([^.])",
                                           "{src,source}/test.+([^.])",
                                           "**/__tests__/**",
                                           "**/*.{spec,test}.+([^.])",
                                           "**/test-*",
                                           "**/{test,tests}/**",
                                           NULL};
    static const char *const excluded[] = {"**/__tests__/**/__{helper,fixture}?(s)__/**",
                                           "**/test?(s)/**/{helper,fixture}?(s)/**", NULL};
    config_add_globs(reader, &set->include, config_defaults(reader, included), folder, GLOB_FLAGS);
    config_add_globs(reader, &set->exclude, config_defaults(reader, excluded), folder, GLOB_FLAGS);
}

static void add_files(ConfigReader *reader, FileSet *set, Value config, Str folder) {
    static const char *const never[] = {"**/_*", "{coverage,bower_components}/**",
                                        "**/*.d.?(c|m)ts", NULL};
    Setting files = config_strings(reader, config, "files", NULL);
    for (size_t i = 0; i < files.values.count; i++) {
        Str glob = files.values.items[i];
        if (glob_is_negated(glob))
            patterns_exclude(reader, set, str_skip(glob, 1), files.origin, folder);
        else
            config_add_globs(reader, &set->include, (Setting){{&glob, 1, 1}, files.origin, false},
                             folder, GLOB_FLAGS);
    }
    if (!set->include.count) add_defaults(reader, set, folder);
    config_add_globs(reader, &set->exclude, config_defaults(reader, never), folder, GLOB_FLAGS);
}

// The provider for TypeScript leaves out what the sources are compiled to.
static void exclude_compiled(ConfigReader *reader, FileSet *set, Value config, Str folder) {
    Value paths = config_get(reader, config_get(reader, config, "typescript"), "rewritePaths");
    StrList sources = loading_keys(reader, &reader->loading, paths);
    for (size_t i = 0; i < sources.count; i++) {
        Value target = eval_get(reader->eval, paths, sources.items[i]);
        if (target.kind == VALUE_STRING)
            patterns_exclude(reader, set, target.string, S("typescript.rewritePaths"), folder);
    }
}

// An argument narrows the config's files, except that a file's name runs that file in any case.
static void add_arguments(ConfigReader *reader, FileSet *set) {
    for (size_t i = 0; i < reader->arguments.count; i++) {
        Str word = reader->arguments.items[i];
        size_t colon = str_find_last(word, ':');
        if (colon != STR_NOT_FOUND && colon > 1) word.len = colon; // line numbers follow
        Setting one = {{&word, 1, 1}, reader->script, false};
        Str path = path_resolve(reader->scratch, reader->cwd, word);
        FileKind kind = reader->host->kind_of(reader->host, path);
        if (glob_is_negated(word))
            patterns_exclude(reader, set, str_skip(word, 1), reader->script, reader->cwd);
        else if (kind == FILE_ABSENT)
            config_add_globs(reader, &set->filters, one, reader->cwd, GLOB_PICOMATCH);
        else
            config_add_paths(reader, &set->filters, one, reader->cwd);
        if (kind == FILE_REGULAR && !str_starts_with(path_name(path), S("_")))
            config_add_paths(reader, &config_new_set(reader)->include, one, reader->cwd);
    }
}

static void add_loading(ConfigReader *reader, Value config, Str folder) {
    Loading *loading = &reader->loading;
    StrList preloads = {0};
    // An item of `require` may be a list, of a module and its arguments.
    ValueList required =
        loading_items(reader, loading, loading_get(reader, loading, config, "require"));
    for (size_t i = 0; i < required.count; i++) {
        ValueList parts = loading_items(reader, loading, required.items[i]);
        if (parts.count && parts.items[0].kind == VALUE_STRING)
            array_push(reader->scratch, &preloads, parts.items[0].string);
    }
    StrList options = loading_strings(reader, loading, config, "nodeArguments");
    for (size_t i = 0; i < options.count; i++) {
        Str value = options.items[i];
        Str name = str_cut(&value, '=');
        if (!name_list_find("--import --require|-r --loader --experimental-loader", name, &name))
            continue;
        array_push(reader->scratch, &preloads,
                   value.len || i + 1 == options.count ? value : options.items[i + 1]);
    }
    loading_add_preloads(reader, loading, preloads, folder);
    loading->moves_snapshots = loading_strings(reader, loading, config, "snapshotDir").count > 0;
}

static void read_config(ConfigReader *reader) {
    Str folder = project_folder(reader);
    // It looks upwards for a config file, but reads only the nearest package.json.
    if (str_is(path_name(reader->config), "package.json") &&
        !str_eq(path_parent(reader->config), folder))
        reader->config = config_find(reader, path_parent(reader->config));
    Value argument = eval_new_object(reader->eval);
    eval_set(reader->eval, argument, S("projectDir"), value_string(folder));
    Value config = config_load(reader, reader->config, argument);
    FileSet *set = config_new_set(reader);
    strlist_add_copies(reader->arena, &set->extensions, extensions_of(reader, config));
    add_files(reader, set, config, folder);
    exclude_compiled(reader, set, config, folder);
    add_arguments(reader, set);
    add_loading(reader, config, folder);
}

const Detection ava_detection = {
    .packages = (const char *const[]){"ava", NULL},
    .entry = "entrypoints/cli.js",
    .oldest_major = 3,
    .commands = (const char *const[]){"ava", NULL},
    .unrelated_commands = (const char *const[]){"debug", "reset-cache", NULL},
    .flags = flags,
    .forwards_arguments = true,
    .config_names =
        (const char *const[]){"ava.config.js", "ava.config.cjs", "ava.config.mjs", NULL},
    .manifest_key = "ava",
    .config_search = SEARCH_ANCESTORS,
    .read_config = read_config,
};
