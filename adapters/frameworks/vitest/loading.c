#include "loading.h"

enum { MOST_MERGES = 32 };

static void add_test_section(ConfigReader *reader, Loading *loading, Value test, Str root) {
    static const char *const keys[] = {
        "setupFiles",          "globalSetup", "environment",        "runner",
        "snapshotSerializers", "diff",        "snapshotEnvironment"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        loading_add_preloads(reader, loading, loading_strings(reader, loading, test, keys[i]),
                             root);
    loading_add_bundler_aliases(reader, loading, loading_get(reader, loading, test, "alias"));
    loading->has_plugins |= !value_is_nullish(loading_get(reader, loading, test, "execArgv"));
    loading->moves_snapshots |=
        !value_is_nullish(loading_get(reader, loading, test, "resolveSnapshotPath"));
}

static void add_layer(ConfigReader *reader, Loading *loading, Value config, Str root, int *budget) {
    // The shim's mergeConfig keeps its parts.
    Value merged = loading_get(reader, loading, config, "mergedFrom");
    if (value_is(merged, OBJECT_ARRAY)) {
        ValueList parts = loading_items(reader, loading, merged);
        for (size_t i = 0; i < parts.count && (*budget)-- > 0; i++)
            add_layer(reader, loading, parts.items[i], root, budget);
    }
    add_test_section(reader, loading, loading_get(reader, loading, config, "test"), root);
    loading->has_plugins |= config.kind == VALUE_OBJECT &&
                            !value_is_nullish(eval_get(reader->eval, config, S("plugins")));
    Value resolve = loading_get(reader, loading, config, "resolve");
    loading_add_bundler_aliases(reader, loading, loading_get(reader, loading, resolve, "alias"));
    loading_keep(reader, &loading->extensions,
                 loading_strings(reader, loading, resolve, "extensions"));
    loading_keep(reader, &loading->conditions,
                 loading_strings(reader, loading, resolve, "conditions"));
    Value server =
        loading_get(reader, loading, loading_get(reader, loading, config, "ssr"), "resolve");
    loading_keep(reader, &loading->conditions,
                 loading_strings(reader, loading, server, "conditions"));
}

void vitest_add_loading(ConfigReader *reader, Loading *loading, Value config, Str root) {
    static const char *const importers[] = {"auto-import", "unplugin-vue-components", "@nuxt/",
                                            NULL};
    loading->resolves_by_config = true;
    if (config.kind != VALUE_OBJECT) return;
    add_layer(reader, loading, config, root, &(int){MOST_MERGES});
    loading->is_partial |=
        loading_config_mentions(reader, (const char *const[]){"resolveId", NULL});
    if (loading_config_mentions(reader, importers))
        loading->hidden_reach = "a plugin of its config adds imports";
}
