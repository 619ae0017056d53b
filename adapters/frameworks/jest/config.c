#include "config.h"

#include "base/path.h"
#include "frameworks/common/coverage.h"
#include "loading.h"

enum { GLOB_FLAGS = GLOB_DOT | GLOB_PICOMATCH };

static const char *const match_29[] = {"**/__tests__/**/*.[jt]s?(x)",
                                       "**/?(*.)+(spec|test).[tj]s?(x)", NULL};
static const char *const match_30[] = {"**/__tests__/**/*.?([mc])[jt]s?(x)",
                                       "**/?(*.)+(spec|test).?([mc])[jt]s?(x)", NULL};
static const char *const match_react[] = {"<rootDir>/src/**/__tests__/**/*.{js,jsx,ts,tsx}",
                                          "<rootDir>/src/**/*.{spec,test}.{js,jsx,ts,tsx}", NULL};
static const char *const extensions_29[] = {"js", "mjs", "cjs", "jsx", "ts", "tsx", NULL};

// The options of one project: a script's flags come before its config, and that before its preset.
typedef struct {
    ConfigReader *reader;
    Value config;
    Value preset;
    Str root;
} Options;

static bool has(const Options *options, Value object, const char *key) {
    return !value_is_nullish(config_get(options->reader, object, key));
}

static Setting read_option(const Options *options, const char *key, const char *const *defaults) {
    ConfigReader *reader = options->reader;
    Setting flag = config_option(reader, str_format(reader->scratch, "--%s", key).ptr);
    if (flag.values.count) return flag;
    if (has(options, options->config, key) || !has(options, options->preset, key))
        return config_strings(reader, options->config, key, defaults);
    Setting setting = config_strings(reader, options->preset, key, defaults);
    setting.origin = str_format(reader->scratch, "%s in the preset %.*s", key,
                                STR_ARG(config_string(reader, options->config, "preset")));
    return setting;
}

static Setting with_root(ConfigReader *reader, Setting setting, Str root) {
    for (size_t i = 0; i < setting.values.count; i++)
        setting.values.items[i] = jest_replace_root(reader->scratch, setting.values.items[i], root);
    return setting;
}

static Value load_preset(const Options *options) {
    ConfigReader *reader = options->reader;
    StrList names = read_option(options, "preset", NULL).values;
    if (!names.count) return value_undefined();
    Str name = jest_replace_root(reader->scratch, array_last(&names), options->root);
    // These are large programs, and none of them changes which files are tests.
    Str found;
    if (name_list_find("ts-jest* jest-preset-angular* jest-expo react-native", name, &found))
        return value_undefined();
    Str from = path_child(reader->scratch, options->root, S("package.json"));
    static const char *const endings[] = {"/jest-preset.json", "/jest-preset.js",
                                          "/jest-preset.cjs", "/jest-preset.mjs", ""};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        Str path = reader->resolve(reader->eval, from,
                                   str_concat(reader->scratch, name, str_from(endings[i])));
        if (path.len) return config_load(reader, path, value_undefined());
    }
    config_problem(reader, ERROR_ABSENT, (Location){0},
                   str_format(reader->scratch,
                              "the preset %.*s was not found, so Jest's defaults are assumed",
                              STR_ARG(name)));
    return value_undefined();
}

// Jest matches against absolute paths, so only a glob that starts at the root has a base.
static void add_test_match(const Options *options, FileSet *set, Setting globs) {
    ConfigReader *reader = options->reader;
    // An empty list rules out nothing.
    if (!globs.values.count) array_push(reader->scratch, &globs.values, S("**/*"));
    for (size_t i = 0; i < globs.values.count; i++) {
        bool is_rooted = str_contains(globs.values.items[i], S("<rootDir>")) ||
                         path_is_absolute(globs.values.items[i]);
        Str glob = jest_replace_root(reader->scratch, globs.values.items[i], S("."));
        Setting one = {.values = {.items = &glob, .count = 1}, .origin = globs.origin};
        config_add_globs(reader, &set->include, one, is_rooted ? options->root : S(""), GLOB_FLAGS);
    }
}

static bool is_react_app(const ConfigReader *reader) {
    return reader->wrapper && reader->wrapper->package && !reader->wrapper->proof_file;
}

static void add_includes(const Options *options, FileSet *set) {
    ConfigReader *reader = options->reader;
    const char *const *defaults = is_react_app(reader)                       ? match_react
                                  : version_is_below(reader->version, 30, 0) ? match_29
                                                                             : match_30;
    Setting regexes = read_option(options, "testRegex", NULL);
    if (regexes.values.count && regexes.values.items[0].len) {
        config_add_regexes(reader, &set->include, regexes, S(""));
    } else {
        add_test_match(options, set, read_option(options, "testMatch", defaults));
    }
}

static void add_excludes(const Options *options, FileSet *set) {
    ConfigReader *reader = options->reader;
    // Unlike the other options, this one adds to the preset's.
    Setting inherited = config_strings(reader, options->preset, "modulePathIgnorePatterns", NULL);
    Setting lists[] = {
        inherited,
        read_option(options, "modulePathIgnorePatterns", NULL),
        read_option(options, "testPathIgnorePatterns",
                    (const char *const[]){"/node_modules/", NULL}),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        config_add_regexes(reader, &set->exclude, with_root(reader, lists[i], options->root),
                           S(""));
}

// An argument is a regex, but people write paths and let the shell expand globs.
static void add_filters(ConfigReader *reader, FileSet *set, Str root) {
    Setting lists[] = {config_arguments(reader), config_option(reader, "--testPathPatterns")};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].values.count; j++) {
            Str text = lists[i].values.items[j];
            Setting one = {.values = {.items = &text, .count = 1}, .origin = lists[i].origin};
            if (str_contains(text, S("/*")) || str_starts_with(text, S("*"))) {
                config_add_globs(reader, &set->filters, one, reader->cwd, GLOB_FLAGS);
                continue;
            }
            // From version 30 on, `./` and `^` may stand for the root.
            bool has_anchors = !version_is_below(reader->version, 30, 0);
            if (str_starts_with(text, S("./")))
                text =
                    str_concat(reader->scratch, has_anchors ? S("^") : S("/"), str_skip(text, 2));
            size_t count = set->filters.count;
            config_add_regexes(reader, &set->filters, one, S("i"));
            if (set->filters.count > count && str_starts_with(text, S("^")) &&
                !str_starts_with(text, S("^/")) && has_anchors)
                array_last(&set->filters).base = str_copy(reader->arena, root);
        }
    }
}

static bool is_selected(ConfigReader *reader, Str name) {
    StrList selected = config_option(reader, "--selectProjects").values;
    return (!selected.count || strlist_contains(selected, name)) &&
           !strlist_contains(config_option(reader, "--ignoreProjects").values, name);
}

static void add_project(ConfigReader *reader, Value config, Str root) {
    Value display = config_get(reader, config, "displayName");
    Str name =
        display.kind == VALUE_STRING ? display.string : config_string(reader, display, "name");
    // Another runner, such as a linter's, does not run tests.
    Str runner = config_string(reader, config, "runner");
    bool is_linter = str_contains(runner, S("lint")) || str_contains(runner, S("prettier")) ||
                     str_contains(runner, S("tsc"));
    if (is_linter || !is_selected(reader, name)) return;

    Options options = {reader, config, value_undefined(), root};
    options.preset = load_preset(&options);
    FileSet *set = config_new_set(reader);
    set->name = str_copy(reader->arena, name);
    set->loading = jest_read_loading(reader, config, options.preset, root);
    Setting roots = read_option(&options, "roots", (const char *const[]){"<rootDir>", NULL});
    if (roots.is_default) roots.origin = S("the root folder");
    config_add_paths(reader, &set->roots, with_root(reader, roots, root), root);
    add_includes(&options, set);
    add_excludes(&options, set);
    add_filters(reader, set, root);
    StrList extensions =
        read_option(&options, "moduleFileExtensions",
                    version_is_below(reader->version, 30, 0) ? extensions_29 : NULL)
            .values;
    strlist_add_copies(reader->arena, &set->extensions, extensions);
}

static Str root_of(ConfigReader *reader, Value config, Str base) {
    Str root = jest_replace_root(reader->scratch, config_string(reader, config, "rootDir"), base);
    return path_resolve(reader->scratch, base, root);
}

// Jest leaves an inline project's relative root as it is, so it starts at the working folder.
static Str inline_root_of(ConfigReader *reader, Value project, Str folder) {
    Str root = config_string(reader, project, "rootDir");
    return root.len ? path_resolve(reader->scratch, reader->cwd,
                                   jest_replace_root(reader->scratch, root, folder))
                    : folder;
}

static Value load(ConfigReader *reader) {
    Str text = config_last_option(reader, "--config");
    if (!reader->is_member && str_starts_with(text, S("{"))) {
        Str source = str_concat(reader->arena, S("module.exports = "), text);
        return eval_module_text(reader->eval, source, source).main;
    }
    if (is_react_app(reader))
        reader->config = path_child(reader->scratch, reader->cwd, S("package.json"));
    Value config = config_load(reader, reader->config, value_undefined());
    if (config.kind != VALUE_STRING) return config;
    // The key in package.json may name a file.
    reader->config = path_resolve(reader->scratch, path_parent(reader->config), config.string);
    return config_load(reader, reader->config, value_undefined());
}

void jest_read_config(ConfigReader *reader) {
    Value config = load(reader);
    reader->has_thresholds = coverage_has_thresholds(reader, config, "collectCoverage",
                                                     "coverageThreshold", "--coverageThreshold");
    Str folder = reader->config.len ? path_parent(reader->config) : reader->folder;
    Str root = root_of(reader, config, folder);
    Str flag = config_last_option(reader, "--rootDir");
    if (flag.len && !reader->is_member) root = path_resolve(reader->scratch, reader->cwd, flag);

    Setting members = config_option(reader, "--projects");
    ValueList projects = {0};
    if (!members.values.count && !reader->is_member) {
        members.origin = S("projects");
        Value list = config_get(reader, config, "projects");
        if (value_is_nullish(list)) {
            Value preset = load_preset(&(Options){reader, config, value_undefined(), root});
            list = config_get(reader, preset, "projects");
        }
        projects = config_items(reader, list, "projects");
        if (projects.count && config_is_partial(reader, list, "projects"))
            add_project(reader, config, root);
    }
    if (reader->is_member || (!projects.count && !members.values.count)) {
        add_project(reader, config, root);
        return;
    }
    // Such as its global set-up.
    reader->loading.preloads = jest_read_loading(reader, config, value_undefined(), root)->preloads;
    for (size_t i = 0; i < projects.count; i++) {
        Value project = config_settle(reader, projects.items[i], value_undefined());
        if (project.kind != VALUE_STRING) {
            add_project(reader, project, inline_root_of(reader, project, folder));
        } else if (str_eq(path_resolve(reader->scratch, root,
                                       jest_replace_root(reader->scratch, project.string, root)),
                          folder)) {
            add_project(reader, config, root);
        } else {
            array_push(reader->scratch, &members.values, project.string);
        }
    }
    config_add_members(reader, with_root(reader, members, root), root);
}
