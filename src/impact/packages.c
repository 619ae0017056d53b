#include "impact/packages.h"

#include "eval/resolve.h"

enum { MOST_TYPE_CONFIGS = 128, DEEPEST_PACKAGE = 5 };

static const char *const dependency_keys[] = {"dependencies", "devDependencies", "peerDependencies",
                                              "optionalDependencies"};

Entry *packages_installed(Packages *packages, Entry *folder, Str name) {
    for (; folder; folder = folder->parent) {
        Entry *modules = disk_child(packages->disk, folder, S("node_modules"));
        Entry *package = entry_is_folder(modules) ? disk_find(packages->disk, modules, name) : NULL;
        if (entry_is_folder(package)) return package;
    }
    return NULL;
}

static Entry *find_type_config(Packages *packages, Entry *folder, Str name) {
    Disk *disk = packages->disk;
    if (!name.len) return NULL;
    if (!specifier_is_relative(name) && !disk_find(disk, folder, name)) {
        Str package = specifier_package(name);
        folder = packages_installed(packages, folder, package);
        name = str_skip(name, package.len + 1);
    }
    Entry *found = disk_find(disk, folder, name);
    if (entry_is_folder(found)) return disk_child(disk, found, S("tsconfig.json"));
    return found ? found : disk_find(disk, folder, str_concat(disk->arena, name, S(".json")));
}

// Fills in what `map` still lacks.
static void read_path_map(Packages *packages, TypeConfig *config, Entry *file, PathMap *map) {
    Disk *disk = packages->disk;
    if (!file || config->files.count > MOST_TYPE_CONFIGS) return;
    array_push(disk->arena, &config->files, file);
    const Json *json = disk_json(disk, file);
    const Json *options = json_get(json, "compilerOptions");
    Str jsx_source = json_string(json_get(options, "jsxImportSource"));
    if (jsx_source.len) array_push(disk->arena, &config->jsx_sources, jsx_source);
    const Json *base_url = json_get(options, "baseUrl");
    if (base_url && !map->base_url)
        map->base_url = disk_find(disk, file->parent, json_string(base_url));
    if (!map->paths) *map = (PathMap){json_get(options, "paths"), file->parent, map->base_url};
    const Json *extends = json_get(json, "extends");
    if (!extends) return;
    for (size_t left = extends->kind == JSON_ARRAY ? extends->count : 1; left > 0; left--) {
        Str name = json_string(extends->kind == JSON_ARRAY ? &extends->items[left - 1] : extends);
        read_path_map(packages, config, find_type_config(packages, file->parent, name), map);
    }
}

static void add_path_map(Packages *packages, TypeConfig *config, Entry *file) {
    PathMap map = {0};
    read_path_map(packages, config, file, &map);
    for (size_t i = 0; i < config->maps.count; i++) {
        PathMap known = config->maps.items[i];
        if (known.paths == map.paths && known.base_url == map.base_url) return;
    }
    if (map.paths || map.base_url) array_push(packages->disk->arena, &config->maps, map);
}

// A referenced config beside a tsconfig.json belongs to another project, and is skipped.
static void add_referenced_maps(Packages *packages, TypeConfig *config, Entry *file) {
    Disk *disk = packages->disk;
    const Json *references = json_get(disk_json(disk, file), "references");
    for (size_t i = 0; references && i < references->count; i++) {
        Str path = json_string(json_get(&references->items[i], "path"));
        Entry *other = disk_find(disk, file->parent, path);
        if (other && !entry_is_folder(other) &&
            !disk_child(disk, other->parent, S("tsconfig.json")))
            add_path_map(packages, config, other);
    }
}

// Which of a folder's tsconfig.*.json the tests use is up to their tools, so all count.
static TypeConfig *read_type_config(Packages *packages, Entry *folder) {
    Disk *disk = packages->disk;
    TypeConfig config = {0};
    Str stems[] = {S("tsconfig"), S("jsconfig")};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        for (Entry *file = disk_with_stem(disk, folder, stems[i]); file;
             file = file->next_with_stem) {
            if (!str_ends_with(file->name, S(".json"))) continue;
            add_path_map(packages, &config, disk_follow(disk, file));
            add_referenced_maps(packages, &config, disk_follow(disk, file));
        }
    }
    return config.files.count ? arena_copy(disk->arena, config) : NULL;
}

const TypeConfig *packages_type_config(Packages *packages, Entry *folder) {
    static const TypeConfig none = {0};
    if (!folder) return NULL;
    const TypeConfig *config = map_get(&packages->type_configs, folder->path);
    if (!config) {
        const TypeConfig *outer =
            packages_type_config(packages, disk_outer(packages->disk, folder));
        TypeConfig *own = read_type_config(packages, folder);
        if (own) own->outer = outer;
        config = own ? own : outer ? outer : &none;
        map_put(packages->disk->arena, &packages->type_configs, folder->path, (void *)config);
    }
    return config == &none ? NULL : config;
}

static void index_manifests(Packages *packages, Entry *folder, Str manifest_name, int depth) {
    static const char *const skipped[] = {"node_modules", "dist",         "src",
                                          "fixtures",     "__fixtures__", NULL};
    Disk *disk = packages->disk;
    Entry *manifest = disk_child(disk, folder, manifest_name);
    Str name = json_string(json_get(disk_json(disk, manifest), "name"));
    if (name.len && !map_get(&packages->by_name, name))
        map_put(disk->arena, &packages->by_name, name, manifest);
    EntryList entries = depth < DEEPEST_PACKAGE ? disk_list(disk, folder) : (EntryList){0};
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (entry_is_folder(entry) && !entry->is_link && entry->name.ptr[0] != '.' &&
            !(name.len && depth > 0 && str_is_any(entry->name, skipped)) &&
            !str_is(entry->name, skipped[0]))
            index_manifests(packages, entry, manifest_name, depth + 1);
    }
}

Entry *packages_manifest_named(Packages *packages, Str name, StrList other_names) {
    Disk *disk = packages->disk;
    for (size_t i = 0; i <= other_names.count; i++) {
        Str manifest_name = i < other_names.count ? other_names.items[i] : S("package.json");
        if (strlist_contains(packages->manifest_names, manifest_name)) continue;
        array_push(disk->arena, &packages->manifest_names, manifest_name);
        index_manifests(packages, disk_find_or_add(disk, disk->root), manifest_name, 0);
    }
    return map_get(&packages->by_name, name);
}

// Gives the version in the nearest manifest that names the package, and moves `folder` there.
static const Json *declared_version(Packages *packages, Entry **folder, Str name) {
    for (; *folder; *folder = disk_outer(packages->disk, *folder)) {
        const Json *manifest = disk_manifest(packages->disk, *folder);
        for (size_t i = 0; manifest && i < COUNT_OF(dependency_keys); i++) {
            const Json *version = json_get_str(json_get(manifest, dependency_keys[i]), name);
            if (version) return version;
        }
    }
    return NULL;
}

bool packages_is_declared(Packages *packages, Entry *folder, Str name) {
    return declared_version(packages, &folder, name) != NULL;
}

Entry *packages_original(Packages *packages, Entry *folder, Str name) {
    Str version = json_string(declared_version(packages, &folder, name));
    Str path = version;
    Str protocol = specifier_is_relative(version) ? S("file") : str_cut(&path, ':');
    Entry *original = NULL;
    if (str_is(protocol, "file")) original = disk_find(packages->disk, folder, path);
    if (str_is(protocol, "workspace")) {
        Entry *manifest = packages_manifest_named(packages, name, (StrList){0});
        original = manifest ? manifest->parent : NULL;
    }
    return entry_is_folder(original) && !original->is_installed ? original : NULL;
}

EntryList packages_dependencies(Packages *packages, Entry *folder) {
    EntryList found = {0};
    for (size_t i = 0; i < COUNT_OF(dependency_keys); i++) {
        const Json *names = json_get(disk_manifest(packages->disk, folder), dependency_keys[i]);
        for (size_t j = 0; names && names->kind == JSON_OBJECT && j < names->count; j++) {
            Entry *package = packages_installed(packages, folder, names->items[j].key);
            if (!package) {
                Entry *manifest =
                    packages_manifest_named(packages, names->items[j].key, (StrList){0});
                package = manifest ? manifest->parent : NULL;
            }
            if (package && package->is_installed)
                package = packages_original(packages, folder, names->items[j].key);
            if (package) array_push(packages->disk->arena, &found, package);
        }
    }
    return found;
}

bool name_is_build_folder(Str name) {
    static const char *const outputs[] = {"dist", "build", "lib", "out", "es", "esm", "cjs", NULL};
    return str_is_any(name, outputs);
}

Entry *packages_builder_of(Packages *packages, Entry *file, bool is_entry) {
    Disk *disk = packages->disk;
    // An output folder often has a package.json of its own, so the nearest does not decide.
    for (Entry *folder = file->parent; folder && disk_outer(disk, folder);
         folder = folder->parent) {
        Entry *package = folder->parent;
        if (!entry_is_file(disk_child(disk, package, S("package.json")))) continue;
        if (git_ignores(&packages->ignore, disk->root, folder->path, true)) return package;
        if (is_entry && name_is_build_folder(folder->name) &&
            entry_is_folder(disk_child(disk, package, S("src"))))
            return package;
    }
    return NULL;
}
