#include "config.h"

#include "base/path.h"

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
    config_add_globs(reader, list, (Setting){{&deep, 1, 1}, origin, false}, S("/"),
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

static void add_project(const Context *context, Value project) {
    ConfigReader *reader = context->reader;
    FileSet *set = config_new_set(reader);
    set->name = str_copy(reader->arena, config_string(reader, project, "name"));
    Value dir = inherited(context, project, "testDir");
    Str root = dir.kind == VALUE_STRING ? dir.string : S(".");
    Setting roots = {
        {&root, 1, 1}, dir.kind == VALUE_STRING ? S("testDir") : S("its folder"), false};
    config_add_paths(reader, &set->roots, roots, context->folder);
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
        const Glob *glob = glob_compile(reader->scratch, wanted.items[i], GLOB_IGNORE_CASE).glob;
        if (str_eq(wanted.items[i], name) || (glob && glob_matches(glob, name))) return true;
    }
    Value is_default = config_get(reader, project, "default");
    return !wanted.count && (value_is_nullish(is_default) || value_truth(is_default) == TRUTH_YES);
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
    Value list = config_get(reader, context.config, "projects");
    size_t problems = reader->problems.count;
    ValueList projects = config_items(reader, list, "projects");
    if (!projects.count || reader->problems.count > problems)
        add_project(&context, value_undefined());
    for (size_t i = 0; i < projects.count; i++) {
        if (is_selected(reader, projects.items[i])) add_project(&context, projects.items[i]);
    }
}
