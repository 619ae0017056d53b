#include "loading.h"

#include "base/path.h"

enum { MOST_MERGES = 32 };

static Value member(ConfigReader *reader, Value object, const char *key) {
    return object.kind == VALUE_OBJECT ? eval_get(reader->eval, object, str_from(key))
                                       : value_undefined();
}

// Before version 4 each pool has these options of its own.
static bool shares_process(ConfigReader *reader, Value test) {
    Value pools = member(reader, test, "poolOptions");
    Value places[] = {test, member(reader, pools, "forks"), member(reader, pools, "threads")};
    bool shares = false;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Value isolate = member(reader, places[i], "isolate");
        shares |= (isolate.kind == VALUE_BOOLEAN && !isolate.boolean) ||
                  value_truth(member(reader, places[i], i == 1 ? "singleFork" : "singleThread")) ==
                      TRUTH_YES;
    }
    return shares;
}

static void add_test_section(ConfigReader *reader, Loading *loading, Value test, Str root) {
    static const char *const keys[] = {
        "setupFiles",          "globalSetup", "environment",        "runner",
        "snapshotSerializers", "diff",        "snapshotEnvironment"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        loading_add_preloads(reader, loading, loading_strings(reader, loading, test, keys[i]),
                             root);
    loading_add_bundler_aliases(reader, loading, loading_get(reader, loading, test, "alias"));
    loading_add_triggers(reader, loading,
                         loading_strings(reader, loading, test, "forceRerunTriggers"), root);
    loading->has_plugins |= !value_is_nullish(loading_get(reader, loading, test, "execArgv"));
    loading->shares_process |= shares_process(reader, test);
    loading->moves_snapshots |=
        !value_is_nullish(loading_get(reader, loading, test, "resolveSnapshotPath"));
}

// Vite takes the conditions of `resolve` or those of `ssr.resolve`, depending on the environment.
static void add_conditions(ConfigReader *reader, Loading *loading, Value config, Value resolve) {
    Value server =
        loading_get(reader, loading, loading_get(reader, loading, config, "ssr"), "resolve");
    StrList for_server = loading_strings(reader, loading, server, "conditions");
    StrList for_client = loading_strings(reader, loading, resolve, "conditions");
    for (size_t i = 0; i < for_client.count; i++) {
        if (strlist_contains(for_server, for_client.items[i]))
            loading_keep(reader, &loading->conditions, (StrList){&for_client.items[i], 1, 1});
    }
}

// `jsxInject` is code, such as "import { h } from './h'".
static void add_jsx(ConfigReader *reader, Loading *loading, Value compiler, Str root) {
    Value jsx = loading_get(reader, loading, compiler, "jsx");
    loading_keep(reader, &loading->jsx_sources,
                 loading_strings(reader, loading, jsx, "importSource"));
    loading_keep(reader, &loading->jsx_sources,
                 loading_strings(reader, loading, compiler, "jsxImportSource"));
    StrList injected = loading_strings(reader, loading, compiler, "jsxInject");
    for (Str rest = injected.count ? injected.items[0] : S(""); rest.len;) {
        char quote = str_contains(rest, S("'")) ? '\'' : '"';
        str_cut(&rest, quote);
        Str specifier = str_cut(&rest, quote);
        if (specifier.len) loading_add_preloads(reader, loading, (StrList){&specifier, 1, 1}, root);
    }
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
    add_conditions(reader, loading, config, resolve);
    add_jsx(reader, loading, loading_get(reader, loading, config, "esbuild"), root);
    add_jsx(reader, loading, loading_get(reader, loading, config, "oxc"), root);
    StrList env_folders = loading_strings(reader, loading, config, "envDir");
    for (size_t i = 0; i < env_folders.count; i++)
        loading_add_triggers(reader, loading, (StrList){&S(".env{,.*}"), 1, 1},
                             path_resolve(reader->scratch, root, env_folders.items[i]));
}

static bool mentions(ConfigReader *reader, const char *word) {
    return loading_config_mentions(reader, (const char *const[]){word, NULL});
}

// Nuxt's environment starts the application before the tests. It is the default of
// defineVitestProject.
static void add_nuxt(ConfigReader *reader, Loading *loading, Value config) {
    loading->imports_automatically = true;
    loading->application_mark = "['\"]#(imports|app|components|build)\\b|@nuxt/test-utils|"
                                "-environment\\s+nuxt|\\.nuxt\\.(test|spec)\\.|\\btests?/nuxt/";
    StrList environment = loading_strings(
        reader, loading, loading_get(reader, loading, config, "test"), "environment");
    if (environment.count ? str_contains(environment.items[0], S("nuxt"))
                          : loading->is_partial || mentions(reader, "defineVitestProject"))
        loading->hidden_reach = "its environment starts the whole application";
}

void vitest_add_loading(ConfigReader *reader, Loading *loading, Value config, Str root) {
    loading->has_own_resolver = true;
    loading->shares_process |= config_last_option(reader, "--no-isolate").len ||
                               str_is(config_last_option(reader, "--isolate"), "false");
    if (config.kind != VALUE_OBJECT) return;
    add_layer(reader, loading, config, root, &(int){MOST_MERGES});
    loading->imports_automatically |=
        mentions(reader, "auto-import") || mentions(reader, "unplugin-vue-components");
    if (mentions(reader, "@nuxt/")) add_nuxt(reader, loading, config);
    if (mentions(reader, "@sveltejs/kit"))
        loading->provided_modules = "^\\$(app/|env/|service-worker$)";
    // The files that this plugin puts in the place of others are named in its options.
    loading->is_partial |= mentions(reader, "plugin-alias");
}
