#include "config.h"

#include "base/path.h"
#include "frameworks/common/patterns.h"
#include "frameworks/vitest/loading.h"
#include "targets.h"

// A string, or the strings of an array.
static StrList strings_of(ConfigReader *reader, const Json *value) {
    StrList strings = {0};
    if (json_string(value).len) array_push(reader->scratch, &strings, value->string);
    for (size_t i = 0; value && value->kind == JSON_ARRAY && i < value->count; i++) {
        if (json_string(&value->items[i]).len)
            array_push(reader->scratch, &strings, value->items[i].string);
    }
    return strings;
}

// A flag of the script replaces the target's option.
static Setting option_of(ConfigReader *reader, const Target *target, const char *flag,
                         const char *key) {
    Setting setting = config_option(reader, flag);
    if (setting.values.count) return setting;
    const Json *value = json_get(target->options, key);
    return (Setting){
        strings_of(reader, value),
        str_format(reader->scratch, "%s in %.*s", key, STR_ARG(path_name(reader->config))), !value};
}

// A pattern starts at the source root, unless it spells out the way there.
static Str below_source_root(ConfigReader *reader, const Target *target, Str pattern) {
    Str prefix = path_relative(reader->scratch, target->workspace, target->source_root);
    prefix = str_concat(reader->scratch, prefix, S("/"));
    return str_skip(pattern, str_starts_with(pattern, prefix) ? prefix.len : 0);
}

// A source's path stands for the test beside it. The result is empty if there is no such file.
static Str named_file(ConfigReader *reader, Str path) {
    static const char *const infixes[] = {".spec", ".test", ""};
    Str extension = path_extension(path);
    Str stem = str_slice(path, 0, path.len - extension.len);
    for (size_t i = 0; i < COUNT_OF(infixes); i++) {
        Str file = str_format(reader->scratch, "%.*s%s%.*s", STR_ARG(stem), infixes[i],
                              STR_ARG(extension));
        if (reader->host->kind_of(reader->host, file) == FILE_REGULAR) return file;
    }
    return S("");
}

// The builder's `exclude` does not apply to the files that `include` names, so they are a set
// apart.
static void add_included(ConfigReader *reader, const Target *target, FileSet *globbed) {
    Setting include = option_of(reader, target, "--include", "include");
    if (include.is_default)
        include =
            config_defaults(reader, (const char *const[]){"**/*.spec.ts", "**/*.test.ts", NULL});
    Setting files = {.origin = include.origin};
    for (size_t i = 0; i < include.values.count; i++) {
        Str pattern = below_source_root(reader, target, include.values.items[i]);
        Str path = path_resolve(reader->scratch, target->source_root, pattern);
        Str file = glob_has_wildcards(pattern) ? S("") : named_file(reader, path);
        if (reader->host->kind_of(reader->host, path) == FILE_FOLDER)
            pattern = str_concat(reader->scratch, pattern, S("/**/*.@(spec|test).@(ts|tsx)"));
        if (file.len)
            array_push(reader->scratch, &files.values, file);
        else if (glob_is_negated(pattern))
            patterns_exclude(reader, globbed, str_skip(pattern, 1), include.origin,
                             target->source_root);
        else
            config_add_globs(reader, &globbed->include,
                             (Setting){{&pattern, 1, 1}, include.origin, false},
                             target->source_root, GLOB_PICOMATCH);
    }
    if (files.values.count)
        config_add_paths(reader, &config_new_set(reader)->include, files, target->source_root);
}

static void add_files(ConfigReader *reader, const Target *target) {
    FileSet *set = config_new_set(reader);
    add_included(reader, target, set);
    Setting exclude = option_of(reader, target, "--exclude", "exclude");
    for (size_t i = 0; i < exclude.values.count; i++)
        patterns_exclude(reader, set, below_source_root(reader, target, exclude.values.items[i]),
                         exclude.origin, target->source_root);
}

static Str find_runner_config(ConfigReader *reader, const Target *target) {
    static const char *const extensions[] = {"ts", "mts", "cts", "js", "mjs", "cjs"};
    Setting named = option_of(reader, target, "--runnerConfig", "runnerConfig");
    Str name = named.values.count ? array_last(&named.values) : S("");
    if (!name.len && json_is_true(json_get(target->options, "runnerConfig"))) name = S("true");
    if (!name.len || str_is(name, "false")) return S("");
    if (!str_is(name, "true")) return path_resolve(reader->arena, target->workspace, name);
    const Str folders[] = {target->root, target->workspace};
    for (size_t i = 0; i < COUNT_OF(folders) * COUNT_OF(extensions); i++) {
        Str path = str_format(reader->arena, "%.*s/vitest-base.config.%s",
                              STR_ARG(folders[i / COUNT_OF(extensions)]),
                              extensions[i % COUNT_OF(extensions)]);
        if (reader->host->kind_of(reader->host, path) == FILE_REGULAR) return path;
    }
    return S("");
}

// Of a config for Vitest, the builder ignores `include` and `projects`.
static void read_runner_config(ConfigReader *reader, const Target *target) {
    Str path = find_runner_config(reader, target);
    if (!path.len) return;
    Str own = reader->config;
    reader->config = path;
    array_push(reader->arena, &reader->loading.configs, path);
    Value config = config_load(reader, path, eval_new_object(reader->eval));
    vitest_add_loading(reader, &reader->loading, config, target->workspace);
    Setting exclude = config_strings(reader, config_get(reader, config, "test"), "exclude", NULL);
    for (size_t i = 0; i < reader->sets.count; i++) {
        for (size_t j = 0; j < exclude.values.count; j++)
            patterns_exclude(reader, reader->sets.items[i], exclude.values.items[j], exclude.origin,
                             target->workspace);
    }
    reader->config = own;
}

// The tests are built with the options of another target, which is PROJECT:TARGET:CONFIGURATIONS.
static const Json *build_options(ConfigReader *reader, const Target *target) {
    StrList named = option_of(reader, target, "--buildTarget", "buildTarget").values;
    Str rest = named.count ? array_last(&named) : S("::development");
    (void)str_cut(&rest, ':');
    Str name = str_cut(&rest, ':');
    return target_options(reader->scratch,
                          json_get_str(target->targets, name.len ? name : S("build")), rest);
}

static void add_loading(ConfigReader *reader, const Target *target) {
    Loading *loading = &reader->loading;
    const Json *build = build_options(reader, target);
    const StrList preloads[] = {
        option_of(reader, target, "--setupFiles", "setupFiles").values,
        option_of(reader, target, "--providersFile", "providersFile").values,
        option_of(reader, target, "--polyfills", "polyfills").values,
        strings_of(reader, json_get(build, "polyfills")),
        strings_of(reader, json_get(build, "styles")),
    };
    for (size_t i = 0; i < COUNT_OF(preloads); i++)
        loading_add_preloads(reader, loading, preloads[i], target->workspace);
    const Json *replacements = json_get(build, "fileReplacements");
    for (size_t i = 0; replacements && i < replacements->count; i++)
        loading_add_preloads(reader, loading,
                             strings_of(reader, json_get(&replacements->items[i], "with")),
                             target->workspace);
    loading->has_own_resolver = true;
    loading->checks_types = true;
}

static bool is_followed(ConfigReader *reader, const Target *target) {
    return target_uses_vitest(target) && !str_is(config_last_option(reader, "--runner"), "karma");
}

static bool is_own_builder(const Target *target) {
    return str_ends_with(target->builder, S(":unit-test")) ||
           str_ends_with(target->builder, S(":karma"));
}

static Str refusal_of(ConfigReader *reader, const Target *target) {
    Str runner = is_own_builder(target) ? S("Karma") : target->builder;
    StrBuf text = {.arena = reader->arena};
    strbuf_format(
        &text,
        "%.*s runs the tests of %.*s, and jtr follows only those that Angular gives to Vitest. "
        "Run `ng test %.*s`, or move the project to Vitest.",
        STR_ARG(runner), STR_ARG(target->name), STR_ARG(target->name));
    if (reader->sets.count)
        strbuf_format(
            &text, " To run the other tests, add \"%.*s/**\" to \"exclude\" in jtr.json.",
            STR_ARG(path_relative(reader->scratch, target->workspace, target->source_root)));
    return strbuf_str(&text);
}

static void read_target(ConfigReader *reader, const Target *target) {
    Arena *arena = reader->arena;
    Str name = target->name;
    reader->project_name = str_copy(arena, str_cut(&name, ':'));
    add_files(reader, target);
    add_loading(reader, target);
    if (is_followed(reader, target))
        read_runner_config(reader, target);
    else
        reader->refusal = refusal_of(reader, target);
    // The first would make the builder watch, and the second would make it wait for a debugger.
    if (json_is_true(json_get(target->options, "ui")))
        array_push(arena, &reader->added_args, S("--ui=false"));
    if (json_is_true(json_get(target->options, "debug")))
        array_push(arena, &reader->added_args, S("--debug=false"));
    const Json *reporters = json_get(target->options, "reporters");
    reader->details =
        arena_copy(arena, (BuilderDetails){
                              .target = str_copy(arena, target->name),
                              .workspace = str_copy(arena, target->workspace),
                              .source_root = str_copy(arena, target->source_root),
                              .reporters = reporters ? json_to_text(arena, reporters) : S(""),
                              .is_in_nx = reader->target_options != NULL,
                          });
}

void angular_read_config(ConfigReader *reader) {
    TargetList all = targets_of_start(reader);
    TargetList targets = {0};
    for (size_t i = 0; i < all.count; i++) {
        reader->has_own_section |= is_own_builder(&all.items[i]);
        // A script fails without its other projects, but no one has asked for those of a config.
        if (reader->script.len || target_uses_vitest(&all.items[i]))
            array_push(reader->scratch, &targets, all.items[i]);
    }
    if (all.count && !targets.count) reader->refusal = refusal_of(reader, &all.items[0]);
    if (targets.count == 1) read_target(reader, &targets.items[0]);
    for (size_t i = 0; targets.count > 1 && i < targets.count; i++)
        array_push(reader->arena, &reader->parts, str_copy(reader->arena, targets.items[i].name));
}
