// Combines what a framework, its config and the test script say about loading modules.
#include "base/path.h"
#include "base/regex.h"
#include "impact/decision.h"
#include "os/text.h"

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
    array_append(out, &all->mock_roots, part->mock_roots);
    array_append(out, &all->jsx_sources, part->jsx_sources);
    array_append(out, &all->triggers, part->triggers);
    all->imports_automatically |= part->imports_automatically;
    all->checks_only_imports |= part->checks_only_imports;
    if (part->application_mark) all->application_mark = part->application_mark;
    if (part->provided_modules) all->provided_modules = part->provided_modules;
    all->mocks_automatically |= part->mocks_automatically;
    all->checks_types |= part->checks_types;
    all->moves_snapshots |= part->moves_snapshots;
    all->is_prerequisite |= part->is_prerequisite;
    all->has_own_resolver |= part->has_own_resolver;
    all->has_plugins |= part->has_plugins;
    all->runs_babel |= part->runs_babel;
    all->is_partial |= part->is_partial;
    if (part->hook_mark) all->hook_mark = part->hook_mark;
    if (part->hidden_reach) all->hidden_reach = part->hidden_reach;
}

static void add_option(Arena *out, Loading *all, Str flag, Str value, Str cwd) {
    static const char *const loaders[] = {
        "-r", "--require", "--import", "--loader", "--preload", "--experimental-loader", NULL};
    if (str_is(flag, "--conditions") || str_is(flag, "-C")) {
        if (!all->has_own_resolver) array_push(out, &all->conditions, value);
        return;
    }
    bool is_loader = str_is_any(flag, loaders);
    all->has_plugins |= is_loader && !specifier_is_relative(value);
    if (is_loader || path_extension(value).len || str_starts_with(path_name(value), S(".env")))
        array_push(out, &all->preloads, (Preload){value, cwd, .is_only_named = !is_loader});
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

// Compilers and their plugins all call this option alike, whatever the format of their configs. A
// value that is no plain string gives an empty source.
static void add_jsx_sources(Arena *out, Loading *all, Str text) {
    Str pattern =
        S("(?:[iI]mportSource|import-source)(?:[\"']?\\s*[:=]\\s*(?:[\"'`]([^\"'`$]+)[\"'`]"
          "(?!\\s*\\+))?|\\s*[,}])");
    if (!str_contains(text, S("mportSource")) && !str_contains(text, S("import-source"))) return;
    const Regex *regex = regex_compile(out, pattern, S("")).regex;
    for (RegexMatch match; (match = regex_search(out, regex, text, 0)).outcome == REGEX_MATCH;) {
        Str whole = match.groups.items[0];
        array_push(out, &all->jsx_sources, match.groups.count > 1 ? match.groups.items[1] : S(""));
        text = str_skip(text, (size_t)(whole.ptr + whole.len - text.ptr));
    }
}

static void add_compiler_configs(Disk *disk, Loading *all, Entry *folder) {
    Str stems[] = {S("babel"), S(".babelrc"), S(".swcrc")};
    for (; folder; folder = disk_outer(disk, folder)) {
        for (size_t i = 0; i < COUNT_OF(stems); i++) {
            for (Entry *file = disk_with_stem(disk, folder, stems[i]); file;
                 file = file->next_with_stem) {
                if (i > 0 || str_starts_with(file->name, S("babel.config.")))
                    array_push(disk->arena, &all->compiler_configs, file->path);
            }
        }
        if (json_get(disk_manifest(disk, folder), "babel"))
            array_push(disk->arena, &all->compiler_configs,
                       path_child(disk->arena, folder->path, S("package.json")));
    }
}

static void find_jsx_sources(Disk *disk, Loading *all, const Launch *launch) {
    Arena *out = disk->arena;
    StrList lists[] = {all->configs, all->compiler_configs};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++)
            add_jsx_sources(out, all, host_read_text(disk->host, out, lists[i].items[j]).text);
    }
    for (size_t i = 0; i < launch->args.count; i++) {
        Str value = launch->args.items[i];
        Str flag = str_cut(&value, '=');
        if (!str_ends_with(flag, S("mportSource")) && !str_ends_with(flag, S("import-source")))
            add_jsx_sources(out, all, launch->args.items[i]);
        else if (value.len || i + 1 < launch->args.count)
            array_push(out, &all->jsx_sources, value.len ? value : launch->args.items[i + 1]);
    }
}

Loading rules_combine(Disk *disk, FileLoading parts, const Launch *launch) {
    Arena *out = disk->arena;
    Loading all = {0};
    add_part(out, &all, parts.own);
    add_part(out, &all, parts.config);
    if (parts.start != parts.config) add_part(out, &all, parts.start);
    add_arguments(out, &all, launch->runtime_args, launch->cwd);
    add_arguments(out, &all, launch->args, launch->cwd);
    for (size_t i = 0; i < launch->env.count; i++)
        add_variable(out, &all, launch->env.items[i], launch->cwd);
    all.checks_types |= loads_type_checker(&all);
    for (size_t i = 0; i < all.preloads.count; i++)
        all.runs_babel |= str_contains(all.preloads.items[i].specifier, S("babel"));
    add_compiler_configs(disk, &all, disk_find(disk, NULL, launch->cwd));
    find_jsx_sources(disk, &all, launch);
    return all;
}

static void add_strings(StrBuf *key, StrList strings) {
    for (size_t i = 0; i < strings.count; i++)
        strbuf_format(key, "%.*s\n", STR_ARG(strings.items[i]));
    strbuf_add_byte(key, '\0');
}

Str rules_resolution_key(Arena *out, const Loading *loading) {
    StrBuf key = {.arena = out};
    strbuf_format(&key, "%d%d%d%d%d%d%s", loading->mocks_automatically, loading->checks_types,
                  loading->checks_only_imports, loading->has_plugins || loading->is_partial,
                  loading->imports_automatically, loading->application_mark != NULL,
                  loading->provided_modules ? loading->provided_modules : "");
    StrList lists[] = {loading->module_folders,   loading->conditions,  loading->extensions,
                       loading->import_map_names, loading->import_maps, loading->jsx_sources};
    for (size_t i = 0; i < COUNT_OF(lists); i++) add_strings(&key, lists[i]);
    for (size_t i = 0; i < loading->aliases.count; i++) {
        const Alias *alias = &loading->aliases.items[i];
        strbuf_format(&key, "%d%.*s/%.*s\n", alias->kind, STR_ARG(alias->pattern),
                      STR_ARG(alias->flags));
        add_strings(&key, alias->targets);
    }
    return strbuf_str(&key);
}
