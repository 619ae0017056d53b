// Which files `deno test` runs.
#include "base/path.h"
#include "framework/config.h"

// A short flag is passed on under its long name, as both take a value only after `=`.
static const FlagGroup flags[] = {
    {TAKES_NOTHING, FLAG_DROP,
     "--watch* --no-clear-screen --coverage* --clean --inspect* --no-run --hide-stacktraces"},
    {TAKES_VALUE, FLAG_DROP, "--reporter"},
    {TAKES_VALUE, FLAG_KEEP, "--filter --junit-path"},
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_VALUE, FLAG_KEEP,
     "--import-map --preload --require --cert --conditions --ext --location --seed "
     "--minimum-dependency-age"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--lock"},
    {TAKES_NOTHING, FLAG_KEEP,
     "--allow-all|-A --permission-set|-P --allow-read|-R --allow-write|-W --allow-net|-N "
     "--allow-env|-E --allow-sys|-S --allow-import|-I --reload|-r"},
    {0},
};

static Setting one_value(ConfigReader *reader, Str value, Str origin) {
    Setting setting = {.origin = origin};
    array_push(reader->scratch, &setting.values, value);
    return setting;
}

// Each is a path, which covers all below it, or a glob. One that starts with `!` takes back.
static void add_excludes(ConfigReader *reader, FileSet *set, Setting entries, Str base) {
    for (size_t i = 0; i < entries.values.count; i++) {
        Str entry = entries.values.items[i];
        if (entry.len > 1 && str_ends_with(entry, S("/"))) entry.len--;
        StrBuf glob = {.arena = reader->scratch};
        for (size_t at = 0; at < entry.len; at++)
            strbuf_format(&glob, strchr("[({", entry.ptr[at]) ? "\\%c" : "%c", entry.ptr[at]);
        strbuf_add(&glob, S("{,/**}"));
        bool is_negated = str_starts_with(entry, S("!"));
        if (is_negated && set->exclude.count == 0) continue;
        config_add_globs(reader, &set->exclude,
                         one_value(reader, strbuf_str(&glob), entries.origin), base, GLOB_DOT);
    }
}

static void add_defaults(ConfigReader *reader, FileSet *set, Str folder) {
    static const char *const globs[] = {"**/{*_,*.,}test.*", "**/__tests__/**/*",
                                        "!**/*.d.{ts,mts,cts}", NULL};
    config_add_globs(reader, &set->include, config_defaults(reader, globs), folder, GLOB_DOT);
}

// A folder is searched for the usual names. A file, or what a glob matches, may have any name.
static void add_includes(ConfigReader *reader, FileSet *set, Setting entries, Str base) {
    for (size_t i = 0; i < entries.values.count; i++) {
        Str entry = entries.values.items[i];
        Setting one = one_value(reader, entry, entries.origin);
        Str path = path_resolve(reader->scratch, base, entry);
        if (str_contains(entry, S("*")) || str_contains(entry, S("?")) || glob_is_negated(entry))
            config_add_globs(reader, &set->include, one, base, GLOB_DOT);
        else if (reader->host->kind_of(reader->host, path) == FILE_FOLDER)
            add_defaults(reader, set, path);
        else
            config_add_paths(reader, &set->include, one, base);
    }
}

static Setting read_list(ConfigReader *reader, Value object, const char *key, Str path) {
    Setting setting = config_strings(reader, object, key, NULL);
    setting.origin = str_format(reader->scratch, "%s in %.*s", key, STR_ARG(path_name(path)));
    return setting;
}

// A search in part of the project has to repeat these on its command line, which overrules the
// config. Those that are left out start with `-`.
static void add_targets(ConfigReader *reader, StrList entries, Str base, const char *sign) {
    for (size_t i = 0; i < entries.count; i++) {
        bool is_negated = str_starts_with(entries.items[i], S("!"));
        Str path = path_resolve(reader->scratch, base, str_skip(entries.items[i], is_negated));
        array_push(
            reader->arena, &reader->targets,
            str_format(reader->arena, "%s%s%.*s", sign, is_negated ? "!" : "", STR_ARG(path)));
    }
}

static void add_config_excludes(ConfigReader *reader, FileSet *set, Str path) {
    Value config = config_load(reader, path, value_undefined());
    Value test = config_get(reader, config, "test");
    Str base = path_parent(path);
    if (value_truth(config_get(reader, config, "vendor")) == TRUTH_YES)
        add_excludes(reader, set, one_value(reader, S("vendor"), S("vendor in the config")), base);
    Setting lists[] = {read_list(reader, config, "exclude", path),
                       read_list(reader, test, "exclude", path)};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        add_excludes(reader, set, lists[i], base);
        add_targets(reader, lists[i].values, base, "-");
    }
}

static void add_ignored(ConfigReader *reader, FileSet *set) {
    Setting option = config_option(reader, "--ignore");
    for (size_t i = 0; i < option.values.count; i++) {
        for (Str rest = option.values.items[i]; rest.len;)
            add_excludes(reader, set, one_value(reader, str_cut(&rest, ','), option.origin),
                         reader->cwd);
    }
}

// Each member of a workspace has its own say over its files.
static void add_members(ConfigReader *reader, FileSet *set, Value config) {
    Value workspace = config_get(reader, config, "workspace");
    Setting members = value_is(workspace, OBJECT_PLAIN)
                          ? read_list(reader, workspace, "members", reader->config)
                          : read_list(reader, config, "workspace", reader->config);
    config_add_members(reader, members, path_parent(reader->config));
    add_excludes(reader, set, members, path_parent(reader->config));
}

// With permissions under `test`, Deno starts only if a flag says whether to use them.
static void ask_for_permissions(ConfigReader *reader, Value test) {
    if (!reader->script.len && !value_is_nullish(config_get(reader, test, "permissions")))
        array_push(reader->arena, &reader->added_args, S("--permission-set"));
}

static bool has_manifest(ConfigReader *reader) {
    Str path = path_child(reader->scratch, reader->folder, S("package.json"));
    return reader->host->kind_of(reader->host, path) == FILE_REGULAR;
}

static void add_loading(ConfigReader *reader) {
    Loading *loading = &reader->loading;
    loading->checks_types = !str_is(config_last_option(reader, "--no-check"), "true");
    loading->checks_only_imports = true;
    // Deno keeps its packages out of the project. These parts of its library open no files.
    loading->provided_modules =
        "^(jsr:/?@std/|https://deno\\.land/std[^/]*/"
        ")(assert|async|bytes|collections|csv|data.structures|"
        "encoding|expect|fmt|json|path|semver|testing|text|toml|uuid|yaml)\\b";
    loading_keep(reader, &loading->import_map_names,
                 config_defaults(reader, reader->framework->detection->shared_config_names).values);
    Str maps[] = {config_last_option(reader, "--import-map"),
                  config_last_option(reader, "--config")};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (maps[i].len)
            array_push(reader->arena, &loading->import_maps,
                       path_resolve(reader->arena, reader->cwd, maps[i]));
    }
}

static void read_config(ConfigReader *reader) {
    Str path = config_last_option(reader, "--no-config").len ? S("") : reader->config;
    Value config = config_load(reader, path, value_undefined());
    Value test = config_get(reader, config, "test");
    // A package for Node may have a deno.json only to be published.
    reader->has_own_section = !value_is_nullish(test) || !has_manifest(reader);
    ask_for_permissions(reader, test);
    add_loading(reader);

    FileSet *set = config_new_set(reader);
    Setting include = read_list(reader, test, "include", path);
    if (reader->arguments.count)
        add_includes(reader, set, config_arguments(reader), reader->cwd);
    else if (!include.is_default)
        add_includes(reader, set, include, path_parent(path));
    else
        add_defaults(reader, set, reader->folder);
    if (!reader->arguments.count) add_targets(reader, include.values, path_parent(path), "");
    if (reader->is_member) add_config_excludes(reader, set, config_find(reader, reader->cwd));
    add_config_excludes(reader, set, path);
    add_ignored(reader, set);
    if (!reader->is_member && path.len && path_is_inside(path, reader->cwd))
        add_members(reader, set, config);
}

static const Runtime runtime = {
    .command = "deno",
    .homes = (const char *const[]){"$DENO_INSTALL/bin", "$HOME/.deno/bin", NULL},
    .install_hint = "Install it from https://deno.com, or put it on PATH.",
};

static const char *const config_names[] = {"deno.json", "deno.jsonc", NULL};

const Detection deno_detection = {
    .is_built_in = true,
    .runtime = &runtime,
    .commands = (const char *const[]){"deno", NULL},
    .subcommand = "test",
    .flags = flags,
    .forwards_arguments = true,
    .shared_config_names = config_names,
    .config_search = SEARCH_ANCESTORS,
    .task_files = config_names,
    .also_runs = (const char *const[]){"node:test", NULL},
    .read_config = read_config,
};
