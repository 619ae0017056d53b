#include "impact/resolver.h"

#include "base/path.h"
#include "base/regex.h"
#include "eval/name_map.h"
#include "eval/resolve.h"
#include "framework/framework.h"

enum { DEEPEST_MAPPING = 8 };

// Each function that takes a Lookup adds to `targets`, and says whether it found a file.
typedef struct {
    Resolver *resolver;
    Disk *disk;
    Targets *targets;
    int depth; // of mappings that led to further names
    bool has_declarations;
} Lookup;

static bool as_name(Lookup *lookup, Entry *folder, Str specifier);

static const Regex *compile(Resolver *resolver, Str source, Str flags) {
    Arena *arena = resolver->packages->disk->arena;
    RegexResult *compiled = map_add(arena, &resolver->regexes, source, sizeof(RegexResult));
    if (!compiled->regex && !compiled->error.code) *compiled = regex_compile(arena, source, flags);
    return compiled->regex;
}

bool resolver_text_matches(Resolver *resolver, const char *regex, Str text) {
    return regex && regex_test(compile(resolver, str_from(regex), S("m")), text) == REGEX_MATCH;
}

static bool add_file(Lookup *lookup, Entry *entry) {
    entry = disk_follow(lookup->disk, entry);
    if (!entry || entry_is_folder(entry)) return false;
    Targets *targets = lookup->targets;
    array_push(lookup->disk->arena, entry->is_installed ? &targets->installed : &targets->files,
               entry);
    return !entry->is_deleted;
}

static bool is_declarations(Str ending) {
    return str_starts_with(ending, S(".d.")) && extension_is_script(str_skip(ending, 2));
}

// A .d.ts file resolves an import that lacks `type`, but the search for code goes on.
static void add_declarations(Lookup *lookup, Entry *file) {
    lookup->has_declarations = true;
    if (lookup->resolver->loading->checks_types && !file->is_installed) add_file(lookup, file);
}

static bool is_implied_ending(const Lookup *lookup, Str ending) {
    static const char *const platforms[] = {".ios", ".android", ".native", ".web", NULL};
    static const char *const others[] = {".json", ".node", ".vue", ".scss", NULL};
    if (strlist_contains(lookup->resolver->loading->extensions, ending)) return true;
    size_t dot = str_find_last(ending, '.');
    if (dot == STR_NOT_FOUND || (dot && !str_is_any(str_slice(ending, 0, dot), platforms)))
        return false;
    return extension_is_script(str_skip(ending, dot)) || str_is_any(str_skip(ending, dot), others);
}

// TypeScript sources are imported under the name of their output.
static bool is_source_ending(Str ending, Str asked) {
    if (str_is(asked, ".mjs")) return str_is(ending, ".mts");
    if (str_is(asked, ".cjs")) return str_is(ending, ".cts");
    return str_is(ending, ".ts") || str_is(ending, ".tsx") || str_is(ending, ".jsx");
}

static bool as_file(Lookup *lookup, Entry *folder, Str name) {
    if (folder && folder->kind == FILE_ABSENT) return add_file(lookup, folder);
    Str asked = path_extension(name);
    bool is_output = extension_is_script(asked) && str_contains(asked, S("js"));
    Str stem = str_slice(name, 0, name.len - asked.len);
    bool is_found = false;
    for (Entry *entry = disk_with_stem(lookup->disk, folder, name); entry;
         entry = entry->next_with_stem) {
        bool fits = str_eq(entry->name, name) ||
                    (str_starts_with(entry->name, name) &&
                     is_implied_ending(lookup, str_skip(entry->name, name.len))) ||
                    (is_output && str_starts_with(entry->name, stem) &&
                     is_source_ending(str_skip(entry->name, stem.len), asked));
        Str declared = is_output ? stem : name;
        if (fits)
            is_found |= add_file(lookup, entry);
        else if (str_starts_with(entry->name, declared) &&
                 is_declarations(str_skip(entry->name, declared.len)))
            add_declarations(lookup, entry);
    }
    return is_found;
}

static bool as_file_path(Lookup *lookup, Entry *folder, Str path) {
    Str name = path_name(path);
    if (!name.len || str_is(name, ".") || str_is(name, "..")) return false;
    return as_file(lookup, disk_find(lookup->disk, folder, str_slice(path, 0, path.len - name.len)),
                   name);
}

static bool as_index(Lookup *lookup, Entry *folder) {
    return folder && as_file(lookup, folder, S("index"));
}

static bool wants_types(const Lookup *lookup, const Entry *folder) {
    return lookup->resolver->loading->checks_types && !folder->is_installed;
}

static bool as_folder(Lookup *lookup, Entry *folder) {
    static const char *const fields[] = {"main", "module", "browser", "source", "types"};
    if (!entry_is_folder(folder)) return folder && folder->is_deleted && add_file(lookup, folder);
    Disk *disk = lookup->disk;
    const Json *manifest = disk_manifest(disk, folder);
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(fields) - !wants_types(lookup, folder); i++) {
        Str entry = json_string(json_get(manifest, fields[i]));
        if (!entry.len) continue;
        is_found |= as_file_path(lookup, folder, entry);
        is_found |= as_index(lookup, disk_find(disk, folder, entry));
    }
    if (is_found && json_get(manifest, "main")) return true;
    return as_index(lookup, folder) || is_found;
}

// A file hides a folder of its name only from the tools that try its extension, so both count.
static bool as_path(Lookup *lookup, Entry *folder, Str path) {
    bool is_file = as_file_path(lookup, folder, path);
    return as_folder(lookup, disk_find(lookup->disk, folder, path)) || is_file;
}

// For a path that starts at a bundler's root, which is some folder around the importer.
static bool as_rooted_path(Lookup *lookup, Entry *folder, Str path) {
    if (as_path(lookup, folder, path)) return true;
    path = str_skip(path, str_starts_with(path, S("/")));
    bool is_found = false;
    for (; folder; folder = disk_outer(lookup->disk, folder))
        is_found |= as_path(lookup, folder, path);
    return is_found;
}

static bool as_further_name(Lookup *lookup, Entry *folder, Str specifier) {
    if (lookup->depth >= DEEPEST_MAPPING) return false;
    lookup->depth++;
    bool is_found = as_name(lookup, folder, specifier);
    lookup->depth--;
    return is_found;
}

// A target of `exports` or `imports`. Every condition may hold, up to the first that surely does.
static bool as_target(Lookup *lookup, Entry *folder, const Json *target, NameMatch match) {
    const Loading *loading = lookup->resolver->loading;
    if (!target) return false;
    if (target->kind == JSON_STRING) {
        Str text = name_match_expand(lookup->disk->arena, match, target->string);
        return as_further_name(lookup, folder, text);
    }
    bool is_found = false;
    for (size_t i = 0; i < target->count; i++) {
        Str condition = target->items[i].key;
        if (str_is(condition, "types") && !wants_types(lookup, folder)) continue;
        bool has_this = as_target(lookup, folder, &target->items[i], match);
        is_found |= has_this;
        if (has_this &&
            (str_is(condition, "default") || strlist_contains(loading->conditions, condition)))
            break;
    }
    return is_found;
}

static bool as_mapped(Lookup *lookup, Entry *folder, NameMapKind kind, const Json *map, Str name) {
    NameMatch match = name_map_find(kind, map, name);
    return as_target(lookup, folder, match.target, match);
}

// `subpath` is empty, or starts with a slash. A missing file has yet to be built.
static bool in_package(Lookup *lookup, Entry *folder, const Json *manifest, Str subpath) {
    Arena *arena = lookup->disk->arena;
    Targets *targets = lookup->targets;
    size_t first = targets->files.count;
    const Json *exports = json_get(manifest, "exports");
    Str relative = str_concat(arena, S("."), subpath);
    bool is_map = exports && exports->count && str_starts_with(exports->items[0].key, S("."));
    bool is_found = is_map ? as_mapped(lookup, folder, NAME_MAP_PACKAGE, exports, relative)
                           : !subpath.len && as_target(lookup, folder, exports, (NameMatch){0});
    if (!is_found) is_found = as_path(lookup, folder, relative);
    if (folder->is_installed) {
        targets->is_opaque |= !is_found && !lookup->has_declarations;
        return true;
    }
    if (!is_found) array_push(arena, &targets->builders, folder);
    for (size_t i = first; i < targets->files.count; i++) {
        Entry *builder =
            packages_builder_of(lookup->resolver->packages, targets->files.items[i], true);
        if (builder) array_push(arena, &targets->builders, builder);
    }
    return true;
}

static bool is_built_in(Str specifier) {
    Str names =
        S("assert async_hooks buffer bun child_process cluster console constants crypto dgram "
          "diagnostics_channel dns domain events fs http http2 https inspector module net os path "
          "perf_hooks process punycode querystring readline repl stream string_decoder sys timers "
          "tls trace_events tty url util v8 vm wasi worker_threads zlib");
    while (names.len) {
        if (str_eq(str_cut(&names, ' '), specifier_package(specifier))) return true;
    }
    // A framework provides its own modules, wherever it is installed.
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if (str_is_any(specifier, (*framework)->imports)) return true;
    }
    return false;
}

static bool is_provided(Lookup *lookup, Str specifier) {
    return resolver_text_matches(lookup->resolver, lookup->resolver->loading->provided_modules,
                                 specifier);
}

static bool as_package(Lookup *lookup, Entry *folder, Str specifier) {
    Disk *disk = lookup->disk;
    Str name = specifier_package(specifier);
    Entry *package = disk_package_of(disk, &(Entry){.parent = folder});
    const Json *manifest = disk_manifest(disk, package);
    if (specifier.ptr[0] == '#')
        return as_mapped(lookup, package, NAME_MAP_PACKAGE, json_get(manifest, "imports"),
                         specifier);
    if (!json_get(manifest, "exports") || !str_eq(json_string(json_get(manifest, "name")), name))
        package = packages_installed(lookup->resolver->packages, folder, name);
    if (package && package->is_installed) {
        Entry *original = packages_original(lookup->resolver->packages, folder, name);
        if (!original && is_built_in(specifier)) return true;
        if (original) package = original;
    }
    if (!package) return false;
    manifest = disk_manifest(disk, package);
    return in_package(lookup, package, manifest, str_skip(specifier, name.len));
}

// Finds a package without node_modules, as under Plug'n'Play or before an install.
static bool as_unlinked_package(Lookup *lookup, Entry *folder, Str specifier) {
    Packages *packages = lookup->resolver->packages;
    Str name = specifier_package(specifier);
    Entry *manifest =
        packages_manifest_named(packages, name, lookup->resolver->loading->import_map_names);
    if (!manifest) {
        Str types = str_concat(lookup->disk->arena, S("@types/"), name);
        bool is_declared = packages_is_declared(packages, folder, name);
        bool has_types = packages_installed(packages, folder, types);
        // A package that is declared but not installed may come from an archive.
        lookup->targets->is_opaque |= is_declared && !folder->is_installed;
        return is_declared || has_types;
    }
    return in_package(lookup, manifest->parent, disk_json(lookup->disk, manifest),
                      str_skip(specifier, name.len));
}

static bool by_type_config(Lookup *lookup, const TypeConfig *config, Str specifier) {
    bool is_found = false;
    for (size_t i = 0; config && i < config->maps.count; i++) {
        PathMap map = config->maps.items[i];
        NameMatch match = name_map_find(NAME_MAP_PATHS, map.paths, specifier);
        for (size_t j = 0; match.target && j < match.target->count; j++) {
            Str path = json_string(&match.target->items[j]);
            is_found |= as_path(lookup, map.base_url ? map.base_url : map.paths_folder,
                                name_match_expand(lookup->disk->arena, match, path));
        }
        if (map.base_url) is_found |= as_path(lookup, map.base_url, specifier);
    }
    return is_found;
}

static bool in_module_folders(Lookup *lookup, Entry *folder, Str specifier) {
    StrList names = lookup->resolver->loading->module_folders;
    bool is_found = false;
    for (size_t i = 0; i < names.count; i++) {
        if (str_is(path_name(names.items[i]), "node_modules")) continue;
        for (Entry *around = folder; around; around = disk_outer(lookup->disk, around)) {
            Entry *base = disk_find(lookup->disk, around, names.items[i]);
            is_found |= base && as_path(lookup, base, specifier);
            if (path_is_absolute(names.items[i])) break;
        }
    }
    return is_found;
}

static bool by_imports(Lookup *lookup, Entry *folder, const Json *imports, Str specifier) {
    if (as_mapped(lookup, folder, NAME_MAP_IMPORTS, imports, specifier)) return true;
    // A package that is mapped brings the paths below it along.
    Str name = specifier_package(specifier);
    Str target = json_string(json_get_str(imports, name));
    return name.len < specifier.len && str_contains(target, S(":")) &&
           as_further_name(lookup, folder,
                           str_concat(lookup->disk->arena, target, str_skip(specifier, name.len)));
}

static bool by_import_map(Lookup *lookup, Entry *file, Str specifier) {
    const Json *map = disk_json(lookup->disk, file);
    Str other = json_string(json_get(map, "importMap"));
    if (other.len) {
        file = disk_find(lookup->disk, file->parent, other);
        map = disk_json(lookup->disk, file);
    }
    if (!map) return false;
    bool is_found = by_imports(lookup, file->parent, json_get(map, "imports"), specifier);
    const Json *scopes = json_get(map, "scopes");
    for (size_t i = 0; scopes && i < scopes->count; i++)
        is_found |= by_imports(lookup, file->parent, &scopes->items[i], specifier);
    return is_found;
}

static bool by_import_maps(Lookup *lookup, Entry *folder, Str specifier) {
    const Loading *loading = lookup->resolver->loading;
    Disk *disk = lookup->disk;
    bool is_found = false;
    for (size_t i = 0; i < loading->import_maps.count; i++)
        is_found |=
            by_import_map(lookup, disk_find(disk, NULL, loading->import_maps.items[i]), specifier);
    for (; folder && loading->import_map_names.count; folder = disk_outer(disk, folder)) {
        for (size_t i = 0; i < loading->import_map_names.count; i++)
            is_found |= by_import_map(
                lookup, disk_child(disk, folder, loading->import_map_names.items[i]), specifier);
    }
    return is_found;
}

// `jsr:name` and `npm:name` lead to the workspace's package of that name, if there is one.
static bool as_url(Lookup *lookup, Entry *folder, Str specifier) {
    Str rest = specifier;
    Str scheme = str_cut(&rest, ':');
    Targets *targets = lookup->targets;
    if (str_is(scheme, "file")) return as_path(lookup, folder, str_skip(rest, strlen("//")));
    if (str_is(scheme, "node") || (is_built_in(scheme) && !str_starts_with(scheme, S("http"))))
        return true;
    if (str_is(scheme, "jsr") || str_is(scheme, "npm")) {
        rest = str_skip(rest, str_starts_with(rest, S("/")));
        Str versioned = specifier_package(rest);
        Str name = str_slice(versioned, 0, versioned.len ? str_find(versioned, S("@"), 1) : 0);
        name = str_concat(lookup->disk->arena, name, str_skip(rest, versioned.len));
        if (name.len && !as_package(lookup, folder, name))
            as_unlinked_package(lookup, folder, name);
    }
    targets->is_opaque |= !targets->files.count && !targets->installed.count &&
                          !targets->builders.count && !is_provided(lookup, specifier);
    return true;
}

static bool as_name(Lookup *lookup, Entry *folder, Str specifier) {
    if (specifier_is_relative(specifier)) return as_path(lookup, folder, specifier);
    if (path_is_absolute(specifier)) return as_rooted_path(lookup, folder, specifier);
    if (!specifier.len) return false;
    if (str_contains(specifier_package(specifier), S(":")))
        return as_url(lookup, folder, specifier);
    // Not every tool heeds a tsconfig, so the other ways count as well.
    const TypeConfig *config = packages_type_config(lookup->resolver->packages, folder);
    bool is_found = by_type_config(lookup, config, specifier);
    is_found |= lookup->depth == 0 && by_import_maps(lookup, folder, specifier);
    is_found |= in_module_folders(lookup, folder, specifier);
    is_found |= as_package(lookup, folder, specifier);
    if (is_found || is_built_in(specifier) || is_provided(lookup, specifier)) return true;
    while (config && (config = config->outer))
        is_found |= by_type_config(lookup, config, specifier);
    return is_found || as_unlinked_package(lookup, folder, specifier);
}

static RegexMatch match_alias(Lookup *lookup, const Alias *alias, Str specifier) {
    Arena *arena = lookup->disk->arena;
    if (alias->kind == ALIAS_PREFIX) {
        Str rest = str_skip(specifier, alias->pattern.len);
        if (!str_starts_with(specifier, alias->pattern) ||
            (rest.len && rest.ptr[0] != '/' && !str_ends_with(alias->pattern, S("/"))))
            return (RegexMatch){0};
        RegexMatch match = {.outcome = REGEX_MATCH};
        array_push(arena, &match.groups, str_slice(specifier, 0, alias->pattern.len));
        return match;
    }
    const Regex *regex = compile(lookup->resolver, alias->pattern, alias->flags);
    if (!regex) return (RegexMatch){.outcome = REGEX_GAVE_UP};
    return regex_search(arena, regex, specifier, 0);
}

static Str apply_alias(Arena *out, AliasKind kind, Str target, Str specifier, StrList groups) {
    StrBuf text = {.arena = out};
    size_t start = groups.items[0].len ? (size_t)(groups.items[0].ptr - specifier.ptr) : 0;
    if (kind != ALIAS_REGEX_WHOLE) strbuf_add(&text, str_slice(specifier, 0, start));
    for (size_t i = 0; i < target.len; i++) {
        size_t group = i + 1 < target.len ? (size_t)(target.ptr[i + 1] - '0') : SIZE_MAX;
        bool is_group = kind != ALIAS_PREFIX && target.ptr[i] == '$' && group <= 9;
        if (!is_group)
            strbuf_add_byte(&text, target.ptr[i]);
        else if (group < groups.count)
            strbuf_add(&text, groups.items[group]);
        i += is_group;
    }
    if (kind != ALIAS_REGEX_WHOLE)
        strbuf_add(&text, str_skip(specifier, start + groups.items[0].len));
    return strbuf_str(&text);
}

static bool through_aliases(Lookup *lookup, Entry *folder, Str specifier) {
    const Loading *loading = lookup->resolver->loading;
    for (size_t i = 0; i < loading->aliases.count; i++) {
        const Alias *alias = &loading->aliases.items[i];
        RegexMatch match = match_alias(lookup, alias, specifier);
        if (match.outcome == REGEX_NO_MATCH) continue;
        bool is_found = false;
        for (size_t j = 0; match.outcome == REGEX_MATCH && j < alias->targets.count; j++) {
            Str target = apply_alias(lookup->disk->arena, alias->kind, alias->targets.items[j],
                                     specifier, match.groups);
            is_found |= as_name(lookup, folder, target) || as_rooted_path(lookup, folder, target);
        }
        // Where the alias is not understood, it may just as well not apply.
        if (!is_found) as_name(lookup, folder, specifier);
        return is_found;
    }
    return as_name(lookup, folder, specifier);
}

const Targets *resolver_resolve(Resolver *resolver, Entry *folder, Str specifier) {
    Disk *disk = resolver->packages->disk;
    Map *known = map_add(disk->arena, &resolver->known, folder->path, sizeof(Map));
    Targets *targets = map_get(known, specifier);
    if (targets) return targets;
    targets = map_add(disk->arena, known, specifier, sizeof(Targets));

    Lookup lookup = {resolver, disk, .targets = targets};
    Str query = specifier;
    Str plain = str_cut(&query, '?');
    targets->is_found = through_aliases(&lookup, folder, specifier) ||
                        (plain.len < specifier.len && through_aliases(&lookup, folder, plain)) ||
                        lookup.has_declarations;
    for (size_t i = 0; i < targets->files.count; i++) {
        Entry *builder = packages_builder_of(resolver->packages, targets->files.items[i], false);
        if (builder) array_push(disk->arena, &targets->builders, builder);
    }
    return targets;
}

EntryList resolver_files_at(Resolver *resolver, Entry *folder, Str path) {
    Targets targets = {0};
    as_file_path(&(Lookup){resolver, resolver->packages->disk, .targets = &targets}, folder, path);
    return targets.files;
}
