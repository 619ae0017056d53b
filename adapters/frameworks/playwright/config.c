#include "config.h"

#include "base/path.h"
#include "frameworks/common/patterns.h"

static const char *const default_match[] = {"**/*.@(spec|test).?(c|m)[jt]s?(x)", NULL};

typedef struct {
    ConfigReader *reader;
    Value config;
    Str folder; // of the config
} Context;

// A project's own value, or else the config's.
static Value inherited(const Context *context, Value project, const char *key) {
    Value own = config_get(context->reader, project, key);
    return value_is_nullish(own) ? config_get(context->reader, context->config, key) : own;
}

// A glob matches at any depth of the absolute path, and in any case.
static void add_glob(ConfigReader *reader, PatternList *list, Str glob, Str origin) {
    Str deep = str_starts_with(glob, S("**/")) ? glob : str_concat(reader->scratch, S("**/"), glob);
    size_t count = list->count;
    Str root = reader->cwd;
    while (path_parent(root).len < root.len) root = path_parent(root);
    config_add_globs(reader, list, (Setting){{&deep, 1, 1}, origin, false}, root,
                     GLOB_DOT | GLOB_IGNORE_CASE);
    if (list->count > count) array_last(list).text = str_copy(reader->arena, glob);
}

static void add_patterns(ConfigReader *reader, PatternList *list, Value value, const char *key) {
    Str origin = str_format(reader->scratch, "%s in %.*s", key, STR_ARG(path_name(reader->config)));
    ValueList items = config_items(reader, value, key);
    for (size_t i = 0; i < items.count; i++) {
        Value item = items.items[i];
        if (item.kind == VALUE_STRING) add_glob(reader, list, item.string, origin);
        if (!value_is(item, OBJECT_REGEX)) continue;
        Str source = config_string(reader, item, "source");
        config_add_regexes(reader, list, (Setting){{&source, 1, 1}, origin, false},
                           config_string(reader, item, "flags"));
    }
}

// A script's arguments are regexes for paths, and may end with a line.
static void add_filters(ConfigReader *reader, FileSet *set) {
    Setting filters = config_arguments(reader);
    for (size_t i = 0; i < filters.values.count; i++) {
        Str filter = filters.values.items[i];
        filter = str_cut(&filter, ':');
        Setting one = {{&filter, 1, 1}, filters.origin, false};
        if (str_contains(filter, S("/*"))) { // the shell expands it first
            config_add_globs(reader, &set->filters, one, reader->cwd, 0);
        } else {
            config_add_regexes(reader, &set->filters, one, S("i"));
        }
    }
}

static bool is_prerequisite(const Context *context, Loading *loading, Str name) {
    ConfigReader *reader = context->reader;
    ValueList projects =
        loading_items(reader, loading, loading_get(reader, loading, context->config, "projects"));
    for (size_t i = 0; i < projects.count; i++) {
        if (strlist_contains(loading_strings(reader, loading, projects.items[i], "dependencies"),
                             name))
            return true;
    }
    return false;
}

static void add_loading(const Context *context) {
    ConfigReader *reader = context->reader;
    Loading *loading = &reader->loading;
    static const char *const keys[] = {"globalSetup", "globalTeardown", "tsconfig"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        loading_add_preloads(reader, loading,
                             loading_strings(reader, loading, context->config, keys[i]),
                             context->folder);
    }
    loading->moves_snapshots = loading_config_mentions(
        reader, (const char *const[]){"snapshotPathTemplate", "pathTemplate", NULL});
    if (loading_config_mentions(reader, (const char *const[]){"webServer", "baseURL", NULL}))
        loading->hidden_reach = "it drives the application through a server";
}

static void add_project(const Context *context, Value project) {
    ConfigReader *reader = context->reader;
    FileSet *set = config_new_set(reader);
    set->name = str_copy(reader->arena, config_string(reader, project, "name"));
    set->loading = arena_new(reader->arena, Loading);
    set->loading->is_prerequisite = is_prerequisite(context, set->loading, set->name);
    Value dir = inherited(context, project, "testDir");
    Str root = dir.kind == VALUE_STRING ? dir.string : S(".");
    Setting roots = {
        {&root, 1, 1}, dir.kind == VALUE_STRING ? S("testDir") : S("its folder"), false};
    config_add_paths(reader, &set->roots, roots, context->folder);
    Value respects = inherited(context, project, "respectGitIgnore");
    if (value_is_nullish(respects) ? value_is_nullish(dir) : value_truth(respects) == TRUTH_YES)
        set->ignore_root = set->roots.items[0].base;
    Value match = inherited(context, project, "testMatch");
    add_patterns(reader, &set->include, match, "testMatch");
    if (value_is_nullish(match)) {
        Setting defaults = config_defaults(reader, default_match);
        add_glob(reader, &set->include, defaults.values.items[0], defaults.origin);
    }
    add_patterns(reader, &set->exclude, inherited(context, project, "testIgnore"), "testIgnore");
    add_filters(reader, set);
}

static bool is_selected(ConfigReader *reader, Value project) {
    StrList wanted = config_option(reader, "--project").values;
    Str name = config_string(reader, project, "name");
    for (size_t i = 0; i < wanted.count; i++) {
        if (patterns_match_name(reader, wanted.items[i], name)) return true;
    }
    Value is_default = config_get(reader, project, "default");
    return !wanted.count && (value_is_nullish(is_default) || value_truth(is_default) == TRUTH_YES);
}

// Adds the projects that run before and after a selected one.
static void add_needed_names(ConfigReader *reader, Value project, StrList *names) {
    static const char *const keys[] = {"dependencies", "teardown"};
    if (config_last_option(reader, "--no-deps").len) return;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        StrList more = config_strings(reader, project, keys[i], NULL).values;
        for (size_t j = 0; j < more.count; j++) {
            if (!strlist_contains(*names, more.items[j]))
                array_push(reader->scratch, names, more.items[j]);
        }
    }
}

static void add_projects(const Context *context, ValueList projects) {
    ConfigReader *reader = context->reader;
    bool *is_added = arena_new_array(reader->scratch, bool, projects.count);
    StrList needed = {0};
    for (size_t known = SIZE_MAX; known != needed.count;) {
        known = needed.count;
        for (size_t i = 0; i < projects.count; i++) {
            Value project = projects.items[i];
            if (is_added[i] || !(is_selected(reader, project) ||
                                 strlist_contains(needed, config_string(reader, project, "name"))))
                continue;
            is_added[i] = true;
            add_project(context, project);
            add_needed_names(reader, project, &needed);
        }
    }
}

// `--config` may name a folder: that of a config, or else the one that holds the tests.
static Str settle_config_path(ConfigReader *reader) {
    if (!reader->config.len) return reader->cwd;
    if (reader->host->kind_of(reader->host, reader->config) != FILE_FOLDER)
        return path_parent(reader->config);
    Str folder = reader->config;
    reader->config = config_find(reader, folder);
    return folder;
}

void playwright_read_config(ConfigReader *reader) {
    Context context = {reader, .folder = settle_config_path(reader)};
    context.config = config_load(reader, reader->config, value_undefined());
    add_loading(&context);
    Value list = config_get(reader, context.config, "projects");
    size_t problems = reader->problems.count;
    ValueList projects = config_items(reader, list, "projects");
    if (!projects.count || reader->problems.count > problems)
        add_project(&context, value_undefined());
    add_projects(&context, projects);
}
