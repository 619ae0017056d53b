// Module resolution: relative paths, tsconfig `paths`, package `imports` and `exports`, and
// node_modules.
#include "eval/resolve.h"

#include "base/path.h"
#include "eval/name_map.h"
#include "eval/source.h"

enum { EXTENDS_LIMIT = 8 };

typedef struct {
    Sources *sources;
    Arena *arena;
    Resolution *resolution;
    bool prefers_typescript;
} Resolver;

static const Str nothing = {0};

bool extension_is_script(Str extension) {
    static const char *const scripts[] = {".ts",  ".js",  ".tsx", ".jsx", ".mjs",
                                          ".cjs", ".mts", ".cts", NULL};
    return str_is_any(extension, scripts);
}

bool specifier_is_relative(Str specifier) {
    Str first = str_cut(&specifier, '/');
    return str_is(first, ".") || str_is(first, "..");
}

Str specifier_package(Str specifier) {
    size_t slash = str_find(specifier, S("/"), 0);
    if (str_starts_with(specifier, S("@")) && slash != STR_NOT_FOUND)
        slash = str_find(specifier, S("/"), slash + 1);
    return str_slice(specifier, 0, slash);
}

static FileKind kind_of(Resolver *resolver, Str path) {
    array_push(resolver->arena, &resolver->resolution->tried, path);
    return sources_kind_of(resolver->sources, path);
}

static const Json *read_json(Resolver *resolver, Str path) {
    return kind_of(resolver, path) == FILE_REGULAR ? sources_get(resolver->sources, path)->json
                                                   : NULL;
}

static Str with_any_suffix(Resolver *resolver, Str stem, const char *const *suffixes) {
    for (; *suffixes; suffixes++) {
        Str path = str_concat(resolver->arena, stem, str_from(*suffixes));
        if (kind_of(resolver, path) == FILE_REGULAR) return path;
    }
    return nothing;
}

static Str with_extension(Resolver *resolver, Str stem) {
    static const char *const typed[] = {".ts",  ".tsx", ".js",  ".jsx",  ".mts",
                                        ".mjs", ".cts", ".cjs", ".json", NULL};
    static const char *const plain[] = {".js",  ".jsx", ".json", ".ts",  ".tsx",
                                        ".mjs", ".cjs", ".mts",  ".cts", NULL};
    return with_any_suffix(resolver, stem, resolver->prefers_typescript ? typed : plain);
}

static Str as_file(Resolver *resolver, Str path) {
    if (kind_of(resolver, path) == FILE_REGULAR) return path;
    // TypeScript sources are imported under the name of their output.
    Str extension = path_extension(path);
    size_t js = str_find(extension, S("js"), 0);
    if (js <= 2 && !str_is(extension, ".json")) {
        Str stem = str_slice(path, 0, path.len - extension.len + js);
        return with_any_suffix(resolver, stem, (const char *const[]){"ts", "tsx", NULL});
    }
    return with_extension(resolver, path);
}

static Str as_file_or_index(Resolver *resolver, Str path) {
    Str file = as_file(resolver, path);
    if (file.len || sources_kind_of(resolver->sources, path) != FILE_FOLDER) return file;
    return with_extension(resolver, path_child(resolver->arena, path, S("index")));
}

static const Json *manifest_in(Resolver *resolver, Str folder) {
    return read_json(resolver, path_child(resolver->arena, folder, S("package.json")));
}

static Str as_folder(Resolver *resolver, Str folder) {
    if (kind_of(resolver, folder) != FILE_FOLDER) return nothing;
    Str main = json_string(json_get(manifest_in(resolver, folder), "main"));
    Str file = main.len ? as_file_or_index(resolver, path_resolve(resolver->arena, folder, main))
                        : nothing;
    return file.len ? file
                    : with_extension(resolver, path_child(resolver->arena, folder, S("index")));
}

static Str as_path(Resolver *resolver, Str folder, Str relative) {
    Str path = path_resolve(resolver->arena, folder, relative);
    bool names_folder = str_ends_with(relative, S("/")) || str_ends_with(relative, S("."));
    Str file = names_folder ? nothing : as_file(resolver, path);
    return file.len ? file : as_folder(resolver, path);
}

// A path, a list of alternatives, or conditions. The first that exists wins.
static Str as_target(Resolver *resolver, Str folder, const Json *target, NameMatch match) {
    static const char *const conditions[] = {"node",        "import", "require", "default",
                                             "development", "source", NULL};
    if (!target) return nothing;
    if (target->kind == JSON_STRING)
        return as_path(resolver, folder, name_match_expand(resolver->arena, match, target->string));
    for (size_t i = 0; i < target->count; i++) {
        if (target->kind == JSON_OBJECT && !str_is_any(target->items[i].key, conditions)) continue;
        Str file = as_target(resolver, folder, &target->items[i], match);
        if (file.len) return file;
    }
    return nothing;
}

static Str as_mapped(Resolver *resolver, Str folder, NameMapKind kind, const Json *map, Str name) {
    NameMatch match = name_map_find(kind, map, name);
    return as_target(resolver, folder, match.target, match);
}

// `subpath` is empty, or starts with a slash.
static Str in_package(Resolver *resolver, Str folder, Str subpath) {
    const Json *exports = json_get(manifest_in(resolver, folder), "exports");
    Str relative = str_concat(resolver->arena, S("."), subpath);
    Str file = as_mapped(resolver, folder, NAME_MAP_PACKAGE, exports, relative);
    if (!file.len && !subpath.len) file = as_target(resolver, folder, exports, (NameMatch){0});
    return file.len ? file : as_path(resolver, folder, relative);
}

static Str as_package(Resolver *resolver, Str folder, Str specifier) {
    Str name = specifier_package(specifier);
    Str subpath = str_skip(specifier, name.len);
    for (;; folder = path_parent(folder)) {
        const Json *manifest = manifest_in(resolver, folder);
        if (manifest && specifier.ptr[0] == '#') {
            return as_mapped(resolver, folder, NAME_MAP_PACKAGE, json_get(manifest, "imports"),
                             specifier);
        }
        if (json_get(manifest, "exports") &&
            str_eq(json_string(json_get(manifest, "name")), name)) {
            return in_package(resolver, folder, subpath);
        }
        Str modules = path_child(resolver->arena, folder, S("node_modules"));
        if (kind_of(resolver, modules) == FILE_FOLDER) {
            Str package = path_child(resolver->arena, modules, name);
            if (kind_of(resolver, package) == FILE_FOLDER)
                return in_package(resolver, package, subpath);
        }
        if (path_is_root(folder)) return nothing;
    }
}

typedef struct {
    const Json *paths;
    Str paths_folder;
    Str base_url;
} Aliases;

static void read_aliases(Resolver *resolver, Str path, Aliases *aliases, int *budget) {
    const Json *config = (*budget)-- > 0 ? read_json(resolver, path) : NULL;
    Str folder = path_parent(path);
    const Json *options = json_get(config, "compilerOptions");
    const Json *base_url = json_get(options, "baseUrl");
    if (base_url && !aliases->base_url.len)
        aliases->base_url = path_resolve(resolver->arena, folder, json_string(base_url));
    if (!aliases->paths)
        *aliases = (Aliases){json_get(options, "paths"), folder, aliases->base_url};
    const Json *extends = json_get(config, "extends");
    if (!extends) return;
    for (size_t left = extends->kind == JSON_ARRAY ? extends->count : 1; left > 0; left--) {
        Str name = json_string(extends->kind == JSON_ARRAY ? &extends->items[left - 1] : extends);
        if (name.len == 0) continue;
        Str base = specifier_is_relative(name) ? as_path(resolver, folder, name)
                                               : as_package(resolver, folder, name);
        if (base.len) read_aliases(resolver, base, aliases, budget);
    }
}

static Str as_alias(Resolver *resolver, Str folder, Str specifier) {
    static const char *const names[] = {"/tsconfig.json", "/jsconfig.json", NULL};
    Str config = nothing;
    for (; !config.len && !path_is_root(folder); folder = path_parent(folder))
        config = with_any_suffix(resolver, folder, names);
    if (!config.len) return nothing;
    Aliases aliases = {0};
    read_aliases(resolver, config, &aliases, &(int){EXTENDS_LIMIT});
    Str base = aliases.base_url.len ? aliases.base_url : aliases.paths_folder;
    Str file = as_mapped(resolver, base, NAME_MAP_PATHS, aliases.paths, specifier);
    return file.len || !aliases.base_url.len ? file : as_path(resolver, base, specifier);
}

static Str find(Resolver *resolver, Str folder, Str specifier) {
    if (specifier_is_relative(specifier) || path_is_absolute(specifier))
        return as_path(resolver, folder, specifier);
    if (specifier.len == 0 || str_contains(specifier, S(":"))) return nothing;
    Str file = as_alias(resolver, folder, specifier);
    return file.len ? file : as_package(resolver, folder, specifier);
}

// Real paths are cached, as each costs a system call for every name in the path.
static Str real_path_of(Sources *sources, Str path) {
    Str *real = map_add(&sources->arena, &sources->real_paths, path, sizeof(Str));
    if (!real->ptr) *real = sources->host->real_path(sources->host, &sources->arena, path);
    return *real;
}

static bool is_own_code(Str path) {
    Str extension = path_extension(path);
    return (extension_is_script(extension) || str_is(extension, ".json")) &&
           !str_contains(path, S("/node_modules/"));
}

const Resolution *sources_resolve(Sources *sources, Str from, Str specifier) {
    static const Resolution none = {0};
    if (!path_is_absolute(from)) return &none;
    Arena *arena = &sources->arena;
    bool is_typed = str_contains(path_extension(from), S("ts"));
    Str folder = path_parent(from);
    StrBuf key = {.arena = &sources->scratch};
    strbuf_add(&key, folder);
    strbuf_add(&key, is_typed ? S("\nts ") : S("\njs "));
    strbuf_add(&key, specifier);
    Resolution *resolution = map_get(&sources->resolutions, strbuf_str(&key));
    if (!resolution) {
        resolution = map_add(arena, &sources->resolutions, strbuf_str(&key), sizeof(Resolution));
        Resolver resolver = {sources, arena, resolution, is_typed};
        Str file = find(&resolver, str_copy(arena, folder), specifier);
        if (file.len) resolution->path = real_path_of(sources, file);
        if (resolution->path.len && !str_eq(resolution->path, file))
            array_push(arena, &resolution->tried, resolution->path);
        resolution->is_own_code = is_own_code(resolution->path);
    }
    arena_reset(&sources->scratch);
    return resolution;
}
