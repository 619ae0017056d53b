#include "config.h"

#include "base/path.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/patterns.h"

enum { DEEPEST_BASE = 4 };

static const char *const default_include[] = {"**/*.{test,spec}.?(c|m)[jt]s?(x)", NULL};
static const char *const default_exclude[] = {"**/node_modules/**", "**/dist/**",
                                              "**/.{idea,git,cache,output,temp}/**", NULL};

// What a config extends, and then the config itself.
static void add_layers(ConfigReader *reader, ValueList *layers, Value config, int depth) {
    ValueList bases = {0};
    if (depth < DEEPEST_BASE)
        bases = config_items(reader, config_get(reader, config, "extends"), "extends");
    for (size_t i = 0; i < bases.count; i++)
        add_layers(reader, layers, config_settle(reader, bases.items[i], config), depth + 1);
    array_push(reader->scratch, layers, config);
}

// The last layer that has the key.
static Value layer_with(ConfigReader *reader, ValueList layers, const char *key) {
    for (size_t i = layers.count; i-- > 0;) {
        if (!value_is_nullish(config_get(reader, layers.items[i], key))) return layers.items[i];
    }
    return value_undefined();
}

static Str string_of(ConfigReader *reader, ValueList layers, const char *key) {
    return config_string(reader, layer_with(reader, layers, key), key);
}

static Str with_root(ConfigReader *reader, Str text, Str root) {
    if (!str_starts_with(text, S("<rootDir>"))) return text;
    return str_concat(reader->scratch, root, str_skip(text, strlen("<rootDir>")));
}

static void add_exclude(ConfigReader *reader, FileSet *set, Setting globs, Str root) {
    for (size_t i = 0; i < globs.values.count; i++) {
        Str glob = with_root(reader, globs.values.items[i], root);
        patterns_exclude(reader, set, glob, globs.origin, root);
    }
}

static void add_excludes(ConfigReader *reader, FileSet *set, ValueList layers, Str root) {
    add_exclude(reader, set, config_option(reader, "--exclude"), root);
    for (size_t i = layers.count; i-- > 0;) {
        Value exclude = config_get(reader, layers.items[i], "exclude");
        bool has_options = value_is(exclude, OBJECT_PLAIN);
        add_exclude(reader, set,
                    has_options ? config_strings(reader, exclude, "patterns", NULL)
                                : config_strings(reader, layers.items[i], "exclude", NULL),
                    root);
        if (has_options && value_truth(config_get(reader, exclude, "override")) == TRUTH_YES)
            return;
    }
    add_exclude(reader, set, config_defaults(reader, default_exclude), root);
}

static void add_patterns(ConfigReader *reader, FileSet *set, Setting include, ValueList layers,
                         Str root) {
    for (size_t i = 0; i < include.values.count; i++)
        include.values.items[i] = with_root(reader, include.values.items[i], root);
    patterns_include(reader, set, include, root);
    add_excludes(reader, set, layers, root);
    patterns_filter(reader, set);
}

static void add_files(ConfigReader *reader, FileSet *set, ValueList layers, Str root) {
    Setting sources =
        config_strings(reader, layer_with(reader, layers, "includeSource"), "includeSource", NULL);
    if (sources.values.count) {
        FileSet *in_source = config_new_set(reader);
        *in_source = (FileSet){
            .name = set->name, .loading = set->loading, .required_text = "import.meta.rstest"};
        add_patterns(reader, in_source, sources, layers, root);
    }
    Setting include = config_option(reader, "--include");
    if (!include.values.count) {
        include = config_strings(reader, layer_with(reader, layers, "include"), "include",
                                 default_include);
    }
    add_patterns(reader, set, include, layers, root);
}

// Without a name of its own, a project is called after its package or its folder.
static Str name_of(ConfigReader *reader, ValueList layers, Str root) {
    Str name = string_of(reader, layers, "name");
    if (name.len) return name;
    Str manifest = path_child(reader->scratch, root, S("package.json"));
    name = config_string(reader, eval_module(reader->eval, manifest).main, "name");
    return name.len ? name : path_name(root);
}

static void add_loading(ConfigReader *reader, Loading *loading, ValueList layers, Str root) {
    static const char *const keys[] = {"setupFiles", "globalSetup", "testEnvironment"};
    loading->has_own_resolver = true;
    for (size_t i = layers.count; i-- > 0;) {
        Value layer = layers.items[i];
        for (size_t j = 0; j < COUNT_OF(keys); j++) {
            StrList files = loading_strings(reader, loading, layer, keys[j]);
            for (size_t k = 0; k < files.count; k++)
                files.items[k] = with_root(reader, files.items[k], root);
            loading_add_preloads(reader, loading, files, root);
        }
        loading_add_triggers(reader, loading,
                             loading_strings(reader, loading, layer, "forceRerunTriggers"), root);
        loading->has_plugins |= layer.kind == VALUE_OBJECT &&
                                !value_is_nullish(eval_get(reader->eval, layer, S("plugins")));
        Value resolve = loading_get(reader, loading, layer, "resolve");
        loading_add_bundler_aliases(reader, loading,
                                    loading_get(reader, loading, resolve, "alias"));
        loading_keep(reader, &loading->extensions,
                     loading_strings(reader, loading, resolve, "extensions"));
        loading->moves_snapshots |=
            !value_is_nullish(loading_get(reader, loading, layer, "resolveSnapshotPath"));
    }
}

static void add_project(ConfigReader *reader, ValueList layers, Str root, bool is_one_of_many) {
    Str name = is_one_of_many ? name_of(reader, layers, root) : S("");
    if (!patterns_select_project(reader, name, false)) return;
    FileSet *set = config_new_set(reader);
    set->name = str_copy(reader->arena, name);
    set->loading = arena_new(reader->arena, Loading);
    add_loading(reader, set->loading, layers, root);
    Value globals = config_get(reader, layer_with(reader, layers, "globals"), "globals");
    set->needs_import =
        value_truth(globals) == TRUTH_NO && !config_last_option(reader, "--globals").len;
    add_files(reader, set, layers, root);
}

static Str root_of(ConfigReader *reader, ValueList layers, Str folder) {
    return path_resolve(reader->scratch, folder,
                        with_root(reader, string_of(reader, layers, "root"), folder));
}

void rstest_read_config(ConfigReader *reader) {
    Str flag = reader->is_member ? S("") : config_last_option(reader, "--root");
    Str folder = path_resolve(reader->scratch, reader->folder, flag);
    if (flag.len && !config_last_option(reader, "--config").len)
        reader->config = config_find(reader, folder);
    Value config = config_load(reader, reader->config, eval_new_object(reader->eval));
    ValueList layers = {0};
    add_layers(reader, &layers, config, 0);
    Str root = flag.len ? folder : root_of(reader, layers, folder);
    Value coverage = loading_get(reader, &(Loading){0}, config, "coverage");
    reader->has_thresholds =
        coverage_has_thresholds(reader, coverage, "enabled", "thresholds", NULL);

    ValueList projects = config_items(reader, config_get(reader, config, "projects"), "projects");
    if (!projects.count) add_project(reader, layers, root, reader->is_member);
    Loading *shared = &reader->loading;
    loading_add_preloads(reader, shared, loading_strings(reader, shared, config, "globalSetup"),
                         root);
    loading_add_triggers(reader, shared,
                         loading_strings(reader, shared, config, "forceRerunTriggers"), root);
    Setting members = {.origin = S("projects")};
    for (size_t i = 0; i < projects.count; i++) {
        Value project = projects.items[i];
        if (project.kind == VALUE_STRING) {
            array_push(reader->scratch, &members.values, with_root(reader, project.string, root));
            continue;
        }
        ValueList own = {0};
        add_layers(reader, &own, project, 0);
        add_project(reader, own, root_of(reader, own, root), true);
    }
    config_add_members(reader, members, root);
}
