#include "config.h"

#include "base/path.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/patterns.h"
#include "loading.h"
#include "storybook.h"

static const char *const default_include[] = {"**/*.{test,spec}.?(c|m)[jt]s?(x)", NULL};
static const char *const default_exclude[] = {"**/node_modules/**", "**/.git/**", NULL};
static const char *const default_exclude_3[] = {
    "**/node_modules/**",
    "**/dist/**",
    "**/cypress/**",
    "**/.{idea,git,cache,output,temp}/**",
    ("**/{karma,rollup,webpack,vite,vitest,jest,ava,babel,nyc,cypress,tsup,build,eslint,prettier}"
     ".config.*"),
    NULL,
};

// A project's config, and the one that it extends. Vite merges them by joining their arrays.
typedef struct {
    ConfigReader *reader;
    Value own;
    Value base;
    bool is_inline;
} Layers;

// What Vite passes to a config that is a function.
static Value config_environment(ConfigReader *reader) {
    Str mode = config_last_option(reader, "--mode");
    Value environment = eval_new_object(reader->eval);
    eval_set(reader->eval, environment, S("command"), value_string(S("serve")));
    eval_set(reader->eval, environment, S("mode"), value_string(mode.len ? mode : S("test")));
    return environment;
}

static Value test_section(ConfigReader *reader, Value config) {
    return config_get(reader, config, "test");
}

static Value scalar(const Layers *layers, const char *key) {
    ConfigReader *reader = layers->reader;
    Value value = config_get(reader, test_section(reader, layers->own), key);
    if (!value_is_nullish(value)) return value;
    return config_get(reader, test_section(reader, layers->base), key);
}

static Setting merged_list(const Layers *layers, const char *key, const char *const *defaults) {
    ConfigReader *reader = layers->reader;
    Setting base = config_strings(reader, test_section(reader, layers->base), key, defaults);
    Setting own = config_strings(reader, test_section(reader, layers->own), key, defaults);
    if (own.is_default || base.is_default) return own.is_default ? base : own;
    array_append(reader->scratch, &base.values, own.values);
    return base;
}

static Str root_of(ConfigReader *reader, Value config, Str folder) {
    Str root = config_string(reader, test_section(reader, config), "root");
    if (!root.len) root = config_string(reader, config, "root");
    return path_resolve(reader->scratch, folder, root);
}

static const char *const *exclude_defaults(const ConfigReader *reader) {
    return version_is_below(reader->version, 4, 0) ? default_exclude_3 : default_exclude;
}

static void add_patterns(const Layers *layers, FileSet *set, Setting include, Str folder) {
    ConfigReader *reader = layers->reader;
    patterns_include(reader, set, include, folder);
    Setting lists[] = {merged_list(layers, "exclude", exclude_defaults(reader)),
                       config_option(reader, "--exclude")};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].values.count; j++)
            patterns_exclude(reader, set, lists[i].values.items[j], lists[i].origin, folder);
    }
}

// In a config without a name, each browser is a project that is called after it.
static Str selected_browser(ConfigReader *reader, Value config) {
    Value browser = config_get(reader, test_section(reader, config), "browser");
    ValueList list = config_items(reader, config_get(reader, browser, "instances"), "instances");
    for (size_t i = 0; i < list.count; i++) {
        Str name = config_string(reader, list.items[i], "name");
        if (!name.len) name = config_string(reader, list.items[i], "browser");
        if (patterns_select_project(reader, name, false)) return name;
    }
    return S("");
}

static Str name_of(ConfigReader *reader, Value config) {
    Value name = config_get(reader, test_section(reader, config), "name");
    Str text = name.kind == VALUE_STRING ? name.string : config_string(reader, name, "label");
    if (text.len || !config_option(reader, "--project").values.count) return text;
    if (!reader->is_member) return selected_browser(reader, config);
    Str manifest = path_child(reader->scratch, reader->folder, S("package.json"));
    text = config_string(reader, eval_module(reader->eval, manifest).main, "name");
    return text.len ? text : path_name(reader->folder);
}

static size_t title_value_width(const Layers *layers) {
    enum { UNLIMITED = 1 << 20 };
    Value width =
        version_is_below(layers->reader->version, 5, 0)
            ? config_get(layers->reader, scalar(layers, "chaiConfig"), "truncateThreshold")
            : scalar(layers, "taskTitleValueFormatTruncate");
    if (width.kind != VALUE_NUMBER) return 0;
    return width.number >= 1 && width.number < UNLIMITED ? (size_t)width.number : UNLIMITED;
}

static bool checks_only_types(const Layers *layers) {
    ConfigReader *reader = layers->reader;
    return value_truth(config_get(reader, scalar(layers, "typecheck"), "only")) == TRUTH_YES ||
           str_is(config_last_option(reader, "--typecheck.only"), "true");
}

static bool checks_types(const Layers *layers) {
    ConfigReader *reader = layers->reader;
    return value_truth(config_get(reader, scalar(layers, "typecheck"), "enabled")) == TRUTH_YES ||
           str_is(config_last_option(reader, "--typecheck"), "true") ||
           str_is(config_last_option(reader, "--typecheck.only"), "true") ||
           str_is(config_last_option(reader, "--typecheck.enabled"), "true");
}

static void add_type_tests(const Layers *layers, const FileSet *runtime_tests, Str folder) {
    static const char *const type_tests[] = {"**/*.{test,spec}-d.?(c|m)[jt]s?(x)", NULL};
    ConfigReader *reader = layers->reader;
    if (!checks_types(layers)) return;
    FileSet *set = config_new_set(reader);
    *set = (FileSet){.name = runtime_tests->name, .filters = runtime_tests->filters};
    set->loading = arena_new(reader->arena, Loading);
    *set->loading = *runtime_tests->loading;
    set->loading->configs = (StrList){0};
    set->loading->checks_types = true;
    Value typecheck = scalar(layers, "typecheck");
    patterns_include(reader, set, config_strings(reader, typecheck, "include", type_tests), folder);
    Setting exclude = config_strings(reader, typecheck, "exclude", exclude_defaults(reader));
    for (size_t i = 0; i < exclude.values.count; i++)
        patterns_exclude(reader, set, exclude.values.items[i], exclude.origin, folder);
}

static void add_project(const Layers *layers, Str root) {
    ConfigReader *reader = layers->reader;
    Str name = name_of(reader, layers->own);
    if (!patterns_select_project(reader, name, !version_is_below(reader->version, 5, 0))) return;
    FileSet *set = config_new_set(reader);
    set->name = str_copy(reader->arena, name);
    set->loading = arena_new(reader->arena, Loading);
    vitest_add_loading(reader, set->loading, layers->own, root);
    vitest_add_loading(reader, set->loading, layers->base, root);
    set->title_value_width = title_value_width(layers);
    set->needs_import = value_truth(scalar(layers, "globals")) == TRUTH_NO &&
                        !config_last_option(reader, "--globals").len;
    Value dir = scalar(layers, "dir");
    // Projects ignore the flag. Their own `dir` starts at the current folder, not at their root.
    Str flag = reader->is_member || layers->is_inline ? S("") : config_last_option(reader, "--dir");
    Str folder = flag.len ? flag : dir.kind == VALUE_STRING ? dir.string : S("");
    folder = folder.len ? path_resolve(reader->scratch, reader->cwd, folder) : root;
    bool runs_code = !checks_types(layers) || !checks_only_types(layers);
    Setting include;
    if (!storybook_read_plugin(reader, layers->own, set, &include) &&
        !storybook_read_plugin(reader, layers->base, set, &include))
        include = merged_list(layers, "include", default_include);
    if (runs_code) add_patterns(layers, set, include, folder);
    patterns_filter(reader, set);
    add_type_tests(layers, set, folder);

    Setting sources = merged_list(layers, "includeSource", NULL);
    if (!sources.values.count || !runs_code) return;
    FileSet *in_source = config_new_set(reader);
    *in_source = (FileSet){
        .name = set->name, .filters = set->filters, .required_text = "import.meta.vitest"};
    in_source->loading = set->loading;
    add_patterns(layers, in_source, sources, folder);
}

static void add_inline_project(ConfigReader *reader, Value project, Value parent, Str root) {
    Value extends = config_get(reader, project, "extends");
    Layers layers = {reader, project, value_undefined(), true};
    if (extends.kind == VALUE_STRING) {
        Str path = path_resolve(reader->arena, root, extends.string);
        array_push(reader->arena, &reader->loading.configs, path);
        layers.base = config_load(reader, path, config_environment(reader));
    } else if (extends.kind == VALUE_BOOLEAN ? extends.boolean
                                             : !version_is_below(reader->version, 5, 0)) {
        layers.base = parent;
    }
    add_project(&layers, root_of(reader, project, root));
}

static Value load_workspace(ConfigReader *reader, Str folder, Str name) {
    Str path = path_resolve(reader->arena, folder, name);
    array_push(reader->arena, &reader->loading.configs, path);
    return config_load(reader, path, value_undefined());
}

// Before version 4 the list could also be `workspace`, or a file of its own.
static Value find_projects(ConfigReader *reader, Value config, Str root) {
    Value test = test_section(reader, config);
    Value projects = config_get(reader, test, "projects");
    if (!value_is_nullish(projects) || !version_is_below(reader->version, 4, 0)) return projects;
    Str flag = config_last_option(reader, "--workspace");
    Value workspace = flag.len ? value_string(flag) : config_get(reader, test, "workspace");
    if (workspace.kind == VALUE_STRING) return load_workspace(reader, root, workspace.string);
    if (!value_is_nullish(workspace)) return workspace;
    FolderResult listing = reader->host->read_folder(
        reader->host, reader->scratch, reader->config.len ? path_parent(reader->config) : root);
    for (size_t i = 0; i < listing.entries.count; i++) {
        Str name = listing.entries.items[i].name;
        if (str_starts_with(name, S("vitest.workspace.")) ||
            str_starts_with(name, S("vitest.projects.")))
            return load_workspace(reader, reader->config.len ? path_parent(reader->config) : root,
                                  name);
    }
    return value_undefined();
}

void vitest_read_config(ConfigReader *reader) {
    Str flag = reader->is_member ? S("") : config_last_option(reader, "--root");
    Str folder = path_resolve(reader->scratch, reader->folder, flag);
    if (flag.len) {
        Str named = config_last_option(reader, "--config");
        Str nearer =
            named.len ? path_resolve(reader->scratch, folder, named) : config_find(reader, folder);
        if (nearer.len) reader->config = nearer;
    }
    Value config = config_load(reader, reader->config, config_environment(reader));
    reader->has_own_section = !value_is_nullish(test_section(reader, config));
    Value coverage = loading_get(reader, &(Loading){0}, test_section(reader, config), "coverage");
    reader->has_thresholds = coverage_has_thresholds(reader, coverage, "enabled", "thresholds",
                                                     "--coverage.thresholds.*");
    Str root = flag.len ? folder : root_of(reader, config, folder);

    bool can_nest = !version_is_below(reader->version, 5, 0);
    Value list =
        !reader->is_member || can_nest ? find_projects(reader, config, root) : value_undefined();
    ValueList projects = config_items(reader, list, "projects");
    if (!projects.count || config_is_partial(reader, list, "projects"))
        add_project(&(Layers){reader, config, value_undefined(), false}, root);
    Loading *shared = &reader->loading;
    loading_add_preloads(
        reader, shared,
        loading_strings(reader, shared, test_section(reader, config), "globalSetup"), root);
    loading_add_triggers(
        reader, shared,
        loading_strings(reader, shared, test_section(reader, config), "forceRerunTriggers"), root);
    Setting members = {.origin = S("projects")};
    for (size_t i = 0; i < projects.count; i++) {
        Value project = config_settle(reader, projects.items[i], config_environment(reader));
        if (project.kind != VALUE_STRING) {
            add_inline_project(reader, project, config, root);
            continue;
        }
        Str path = project.string;
        if (str_starts_with(path, S("<rootDir>")))
            path = str_concat(reader->scratch, root, str_skip(path, strlen("<rootDir>")));
        Str target = path_resolve(reader->scratch, root, path);
        if (str_eq(target, reader->config) || str_eq(target, path_parent(reader->config))) {
            add_project(&(Layers){reader, config, value_undefined(), false}, root);
        } else {
            array_push(reader->scratch, &members.values, path);
        }
    }
    config_add_members(reader, members, root);
}
