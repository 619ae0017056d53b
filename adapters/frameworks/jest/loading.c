#include "loading.h"

#include "base/path.h"

typedef struct {
    ConfigReader *reader;
    Loading *loading;
    Value layers[2]; // the config, then its preset
    Str root;
} Context;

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

static Value get(const Context *context, Value object, const char *key) {
    return loading_get(context->reader, context->loading, object, key);
}

static void add_strings(const Context *context, StrList *list, StrList more) {
    Arena *scratch = context->reader->scratch;
    for (size_t i = 0; i < more.count; i++)
        array_push(scratch, list, jest_replace_root(scratch, more.items[i], context->root));
}

static StrList strings_in(const Context *context, Value object, const char *key) {
    StrList list = {0};
    add_strings(context, &list, loading_strings(context->reader, context->loading, object, key));
    return list;
}

// Those of the script, the config and the preset together.
static StrList option(const Context *context, const char *key) {
    ConfigReader *reader = context->reader;
    StrList list = {0};
    add_strings(context, &list,
                config_option(reader, str_format(reader->scratch, "--%s", key).ptr).values);
    for (size_t i = 0; i < COUNT_OF(context->layers); i++)
        add_strings(context, &list, strings_in(context, context->layers[i], key));
    return list;
}

static void add_mappers(const Context *context, Value mappers) {
    ConfigReader *reader = context->reader;
    StrList patterns = loading_keys(reader, context->loading, mappers);
    for (size_t i = 0; i < patterns.count; i++) {
        StrList targets =
            strings_in(context, mappers, str_to_c(reader->scratch, patterns.items[i]));
        loading_add_alias(reader, context->loading,
                          (Alias){ALIAS_REGEX_WHOLE, patterns.items[i], .targets = targets});
    }
}

static bool is_type_checker(Str name) {
    return str_contains(name, S("ts-jest")) || str_contains(name, S("angular"));
}

static bool skips_checking(const Context *context, Value options) {
    Value diagnostics = get(context, options, "diagnostics");
    return diagnostics.kind == VALUE_BOOLEAN && !diagnostics.boolean;
}

// Each is a name, or a name and its options.
static void add_transformers(const Context *context, Value transform) {
    ConfigReader *reader = context->reader;
    Loading *loading = context->loading;
    StrList patterns = loading_keys(reader, loading, transform);
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = str_to_c(reader->scratch, patterns.items[i]);
        ValueList parts = loading_items(reader, loading, get(context, transform, pattern));
        StrList names = strings_in(context, transform, pattern);
        loading_add_preloads(reader, loading, names, context->root);
        // A transformer that is unknown, or the project's own, may wrap one that checks.
        bool may_check =
            !names.count || is_type_checker(names.items[0]) ||
            (str_contains(patterns.items[i], S("ts")) &&
             (path_is_absolute(names.items[0]) || str_starts_with(names.items[0], S("."))));
        if (may_check && !(parts.count > 1 && skips_checking(context, parts.items[1])))
            loading->checks_types = true;
    }
}

static void add_preloads(const Context *context) {
    static const char *const keys[] = {
        "setupFiles",      "setupFilesAfterEnv",  "globalSetup",      "globalTeardown",
        "testEnvironment", "snapshotSerializers", "snapshotResolver", "resolver",
        "runner",          "testRunner",          "testSequencer",
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        loading_add_preloads(context->reader, context->loading, option(context, keys[i]),
                             context->root);
    }
    StrList presets = option(context, "preset");
    for (size_t i = 0; i < presets.count; i++) {
        context->loading->checks_types |= is_type_checker(presets.items[i]);
        Str inside = str_concat(context->reader->scratch, presets.items[i], S("/jest-preset"));
        array_push(context->reader->arena, &context->loading->configs,
                   path_resolve(context->reader->arena, context->root, presets.items[i]));
        loading_add_preloads(context->reader, context->loading, (StrList){&inside, 1, 1},
                             context->root);
    }
}

static void add_folders(const Context *context) {
    Arena *arena = context->reader->arena;
    Loading *loading = context->loading;
    loading_keep(context->reader, &loading->module_folders, option(context, "moduleDirectories"));
    StrList paths = option(context, "modulePaths");
    for (size_t i = 0; i < paths.count; i++)
        array_push(arena, &loading->module_folders,
                   path_resolve(arena, context->root, paths.items[i]));
    StrList roots = option(context, "roots");
    // Create React App has a config of its own, with these two in it.
    if (context->reader->wrapper) {
        array_push(context->reader->scratch, &roots, S("src"));
        Str setup = S("./src/setupTests");
        loading_add_preloads(context->reader, loading, (StrList){&setup, 1, 1}, context->root);
    }
    if (!roots.count) array_push(context->reader->scratch, &roots, context->root);
    for (size_t i = 0; i < roots.count; i++) {
        Str root = path_resolve(context->reader->scratch, context->root, roots.items[i]);
        array_push(arena, &loading->mock_folders, path_child(arena, root, S("__mocks__")));
    }
}

Loading *jest_read_loading(ConfigReader *reader, Value config, Value preset, Str root) {
    Loading *loading = arena_new(reader->arena, Loading);
    Context context = {reader, loading, {config, preset}, root};
    for (size_t i = 0; i < COUNT_OF(context.layers); i++) {
        Value layer = context.layers[i];
        add_mappers(&context, get(&context, layer, "moduleNameMapper"));
        add_transformers(&context, get(&context, layer, "transform"));
        loading->mocks_automatically |= value_truth(get(&context, layer, "automock")) == TRUTH_YES;
    }
    add_preloads(&context);
    add_folders(&context);
    StrList extensions = option(&context, "moduleFileExtensions");
    for (size_t i = 0; i < extensions.count; i++)
        array_push(reader->arena, &loading->extensions,
                   str_concat(reader->arena, S("."), extensions.items[i]));
    loading->mocks_automatically |= config_last_option(reader, "--automock").len > 0;
    loading->moves_snapshots = option(&context, "snapshotResolver").count > 0;
    if (loading->is_partial && !loading->checks_types)
        loading->checks_types =
            loading_config_mentions(reader, (const char *const[]){"ts-jest", NULL});
    return loading;
}
