// Combines what a framework, its config and the test script say about loading modules.
#include "base/path.h"
#include "impact/decision.h"

static void add_part(Arena *out, Loading *all, const Loading *part) {
    if (!part) return;
    array_append(out, &all->preloads, part->preloads);
    array_append(out, &all->aliases, part->aliases);
    array_append(out, &all->configs, part->configs);
    array_append(out, &all->module_folders, part->module_folders);
    array_append(out, &all->conditions, part->conditions);
    array_append(out, &all->extensions, part->extensions);
    array_append(out, &all->import_map_names, part->import_map_names);
    array_append(out, &all->import_maps, part->import_maps);
    array_append(out, &all->mock_folders, part->mock_folders);
    all->mocks_automatically |= part->mocks_automatically;
    all->checks_types |= part->checks_types;
    all->moves_snapshots |= part->moves_snapshots;
    all->is_prerequisite |= part->is_prerequisite;
    all->resolves_by_config |= part->resolves_by_config;
    all->has_plugins |= part->has_plugins;
    all->is_partial |= part->is_partial;
    if (part->hook_mark) all->hook_mark = part->hook_mark;
    if (part->hidden_reach) all->hidden_reach = part->hidden_reach;
}

static void add_option(Arena *out, Loading *all, Str flag, Str value, Str cwd) {
    static const char *const loaders[] = {
        "-r", "--require", "--import", "--loader", "--preload", "--experimental-loader", NULL};
    if (str_is(flag, "--conditions") || str_is(flag, "-C"))
        array_push(out, &all->conditions, value);
    else if (str_is_any(flag, loaders) || path_extension(value).len ||
             str_starts_with(path_name(value), S(".env")))
        array_push(out, &all->preloads, (Preload){value, cwd});
}

// Whichever flag names a file, the run depends on that file.
static void add_arguments(Arena *out, Loading *all, StrList words, Str cwd) {
    Str flag = S("");
    for (size_t i = 0; i < words.count; i++) {
        Str value = words.items[i];
        if (str_starts_with(value, S("-"))) flag = str_cut(&value, '=');
        if (value.len) add_option(out, all, flag, value, cwd);
    }
}

static StrList split(Arena *out, Str text, char separator) {
    StrList parts = {0};
    while (text.len) {
        Str part = str_cut(&text, separator);
        size_t quote = str_starts_with(part, S("\""));
        array_push(out, &parts, str_slice(part, quote, part.len - str_ends_with(part, S("\""))));
    }
    return parts;
}

static void add_variable(Arena *out, Loading *all, Variable variable, Str cwd) {
    if (str_is(variable.name, "NODE_OPTIONS")) {
        add_arguments(out, all, split(out, variable.value, ' '), cwd);
    } else if (str_is(variable.name, "NODE_PATH")) {
        StrList folders =
            split(out, variable.value, str_contains(variable.value, S(";")) ? ';' : ':');
        for (size_t i = 0; i < folders.count; i++) {
            if (!str_contains(folders.items[i], S("node_modules")))
                array_push(out, &all->module_folders, path_resolve(out, cwd, folders.items[i]));
        }
    } else {
        add_option(out, all, S(""), variable.value, cwd); // as in TS_NODE_PROJECT=test.json
    }
}

static bool loads_type_checker(const Loading *all) {
    for (size_t i = 0; i < all->preloads.count; i++) {
        Str name = all->preloads.items[i].specifier;
        if (str_starts_with(name, S("ts-node")) && !str_contains(name, S("transpile-only")))
            return true;
    }
    return false;
}

Loading rules_combine(Arena *out, FileLoading parts, const Launch *launch) {
    Loading all = {0};
    add_part(out, &all, parts.own);
    add_part(out, &all, parts.config);
    if (parts.start != parts.config) add_part(out, &all, parts.start);
    add_arguments(out, &all, launch->runtime_args, launch->cwd);
    add_arguments(out, &all, launch->args, launch->cwd);
    for (size_t i = 0; i < launch->env.count; i++)
        add_variable(out, &all, launch->env.items[i], launch->cwd);
    all.checks_types |= loads_type_checker(&all);
    return all;
}

static void add_strings(StrBuf *key, StrList strings) {
    for (size_t i = 0; i < strings.count; i++)
        strbuf_format(key, "%.*s\n", STR_ARG(strings.items[i]));
    strbuf_add_byte(key, '\0');
}

Str rules_resolution_key(Arena *out, const Loading *loading) {
    StrBuf key = {.arena = out};
    strbuf_format(&key, "%d%d%d", loading->mocks_automatically, loading->checks_types,
                  loading->has_plugins);
    StrList lists[] = {loading->module_folders, loading->conditions, loading->extensions,
                       loading->import_map_names, loading->import_maps};
    for (size_t i = 0; i < COUNT_OF(lists); i++) add_strings(&key, lists[i]);
    for (size_t i = 0; i < loading->aliases.count; i++) {
        const Alias *alias = &loading->aliases.items[i];
        strbuf_format(&key, "%d%.*s/%.*s\n", alias->kind, STR_ARG(alias->pattern),
                      STR_ARG(alias->flags));
        add_strings(&key, alias->targets);
    }
    return strbuf_str(&key);
}
