#include "loading.h"

#include "base/path.h"

typedef struct {
    ConfigReader *reader;
    Loading *loading;
    Value layers[2]; // the config, then its preset
    Str root;
} JestConfig;

Str jest_replace_root(Arena *out, Str text, Str root) {
    StrBuf replaced = {.arena = out};
    for (size_t at; (at = str_find(text, S("<rootDir>"), 0)) != STR_NOT_FOUND;) {
        strbuf_add(&replaced, str_slice(text, 0, at));
        strbuf_add(&replaced, root);
        text = str_skip(text, at + strlen("<rootDir>"));
    }
    strbuf_add(&replaced, text);
    return strbuf_str(&replaced);
}

static Value get(const JestConfig *jest, Value object, const char *key) {
    return loading_get(jest->reader, jest->loading, object, key);
}

static void add_strings(const JestConfig *jest, StrList *list, StrList more) {
    Arena *scratch = jest->reader->scratch;
    for (size_t i = 0; i < more.count; i++)
        array_push(scratch, list, jest_replace_root(scratch, more.items[i], jest->root));
}

static StrList strings_in(const JestConfig *jest, Value object, const char *key) {
    StrList list = {0};
    add_strings(jest, &list, loading_strings(jest->reader, jest->loading, object, key));
    return list;
}

// The values of an option from the script, the config and the preset together.
static StrList option(const JestConfig *jest, const char *key) {
    ConfigReader *reader = jest->reader;
    StrList list = {0};
    add_strings(jest, &list,
                config_option(reader, str_format(reader->scratch, "--%s", key).ptr).values);
    for (size_t i = 0; i < COUNT_OF(jest->layers); i++)
        add_strings(jest, &list, strings_in(jest, jest->layers[i], key));
    return list;
}

// An option whose flag is JSON. The flag takes the place of the config's value, not of the
// preset's.
static Value object_option(const JestConfig *jest, size_t layer, const char *key) {
    ConfigReader *reader = jest->reader;
    Str text = config_last_option(reader, str_format(reader->scratch, "--%s", key).ptr);
    if (layer > 0 || !str_starts_with(text, S("{"))) return get(jest, jest->layers[layer], key);
    Str source = str_concat(reader->arena, S("module.exports = "), text);
    return eval_module_text(reader->eval, source, source).main;
}

static void add_mappers(const JestConfig *jest, Value mappers) {
    ConfigReader *reader = jest->reader;
    StrList patterns = loading_keys(reader, jest->loading, mappers);
    for (size_t i = 0; i < patterns.count; i++) {
        StrList targets = strings_in(jest, mappers, str_to_c(reader->scratch, patterns.items[i]));
        loading_add_alias(reader, jest->loading,
                          (Alias){ALIAS_REGEX_WHOLE, patterns.items[i], .targets = targets});
    }
}

static bool is_type_checker(Str name) {
    return str_contains(name, S("ts-jest")) || str_contains(name, S("angular"));
}

static bool skips_checking(const JestConfig *jest, Value options) {
    Value diagnostics = get(jest, options, "diagnostics");
    return diagnostics.kind == VALUE_BOOLEAN && !diagnostics.boolean;
}

// Each transformer is a name, or a name and its options.
static void add_transformers(const JestConfig *jest, Value transform) {
    ConfigReader *reader = jest->reader;
    Loading *loading = jest->loading;
    StrList patterns = loading_keys(reader, loading, transform);
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = str_to_c(reader->scratch, patterns.items[i]);
        ValueList parts = loading_items(reader, loading, get(jest, transform, pattern));
        StrList names = strings_in(jest, transform, pattern);
        loading_add_preloads(reader, loading, names, jest->root);
        // A transformer that is unknown, or the project's own, may wrap one that checks.
        bool may_check =
            !names.count || is_type_checker(names.items[0]) ||
            (str_contains(patterns.items[i], S("ts")) &&
             (path_is_absolute(names.items[0]) || str_starts_with(names.items[0], S("."))));
        if (may_check && !(parts.count > 1 && skips_checking(jest, parts.items[1])))
            loading->checks_types = true;
    }
}

static void add_preloads(const JestConfig *jest) {
    static const char *const keys[] = {
        "setupFiles",      "setupFilesAfterEnv",  "globalSetup",      "globalTeardown",
        "testEnvironment", "snapshotSerializers", "snapshotResolver", "resolver",
        "runner",          "testRunner",          "testSequencer",
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        loading_add_preloads(jest->reader, jest->loading, option(jest, keys[i]), jest->root);
    }
    StrList presets = option(jest, "preset");
    for (size_t i = 0; i < presets.count; i++) {
        jest->loading->checks_types |= is_type_checker(presets.items[i]);
        Str inside = str_concat(jest->reader->scratch, presets.items[i], S("/jest-preset"));
        array_push(jest->reader->arena, &jest->loading->configs,
                   path_resolve(jest->reader->arena, jest->root, presets.items[i]));
        loading_add_preloads(jest->reader, jest->loading, (StrList){&inside, 1, 1}, jest->root);
    }
}

static void add_folders(const JestConfig *jest) {
    Arena *arena = jest->reader->arena;
    Loading *loading = jest->loading;
    loading_keep(jest->reader, &loading->module_folders, option(jest, "moduleDirectories"));
    StrList paths = option(jest, "modulePaths");
    for (size_t i = 0; i < paths.count; i++)
        array_push(arena, &loading->module_folders,
                   path_resolve(arena, jest->root, paths.items[i]));
    StrList roots = option(jest, "roots");
    // Create React App has a config of its own, with these two in it.
    if (jest->reader->wrapper) {
        array_push(jest->reader->scratch, &roots, S("src"));
        Str setup = S("./src/setupTests");
        loading_add_preloads(jest->reader, loading, (StrList){&setup, 1, 1}, jest->root);
    }
    if (!roots.count) array_push(jest->reader->scratch, &roots, jest->root);
    for (size_t i = 0; i < roots.count; i++)
        array_push(arena, &loading->mock_roots, path_resolve(arena, jest->root, roots.items[i]));
}

Loading *jest_read_loading(ConfigReader *reader, Value config, Value preset, Str root) {
    Loading *loading = arena_new(reader->arena, Loading);
    JestConfig jest = {reader, loading, {config, preset}, root};
    for (size_t i = 0; i < COUNT_OF(jest.layers); i++) {
        Value layer = jest.layers[i];
        add_mappers(&jest, object_option(&jest, i, "moduleNameMapper"));
        add_transformers(&jest, object_option(&jest, i, "transform"));
        loading->mocks_automatically |= value_truth(get(&jest, layer, "automock")) == TRUTH_YES;
    }
    add_preloads(&jest);
    add_folders(&jest);
    StrList extensions = option(&jest, "moduleFileExtensions");
    for (size_t i = 0; i < extensions.count; i++)
        array_push(reader->arena, &loading->extensions,
                   str_concat(reader->arena, S("."), extensions.items[i]));
    loading->mocks_automatically |= config_last_option(reader, "--automock").len > 0;
    StrList resolvers = option(&jest, "resolver");
    loading->has_own_resolver = loading->runs_babel = true;
    loading->has_plugins = resolvers.count > 0;
    if (resolvers.count && !str_contains(resolvers.items[0], S("node_modules")) &&
        (path_is_absolute(resolvers.items[0]) || str_starts_with(resolvers.items[0], S("."))))
        loading->hidden_reach = "its project's own resolver can send an import anywhere";
    loading->moves_snapshots = option(&jest, "snapshotResolver").count > 0;
    if (loading->is_partial && !loading->checks_types)
        loading->checks_types =
            loading_config_mentions(reader, (const char *const[]){"ts-jest", NULL});
    return loading;
}
