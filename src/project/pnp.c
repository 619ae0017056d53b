// Reads Yarn's Plug'n'Play map, which is JSON inside .pnp.cjs or beside it.
#include "base/path.h"
#include "os/text.h"
#include "project/package.h"

typedef struct {
    Map by_location; // of the entries below, by absolute folder
    Map by_locator;  // by "name@reference"
} PnpMap;

static const Json *item(const Json *array, size_t index) {
    return array && array->kind == JSON_ARRAY && index < array->count ? &array->items[index] : NULL;
}

static const Json *read_state(Workspace *workspace, const Folder *root) {
    const Json *beside =
        workspace_json(workspace, folder_file(workspace, root, ".pnp.data.json"), JSON_STRICT);
    if (beside) return beside;
    Str text = host_read_text(workspace->host, &workspace->scratch,
                              folder_file(workspace, root, ".pnp.cjs"))
                   .text;
    size_t start = str_find(text, S("'{"), 0);
    if (start == STR_NOT_FOUND) return NULL;
    StrBuf json = {.arena = &workspace->arena};
    for (size_t at = start + 1; at < text.len && text.ptr[at] != '\''; at++) {
        if (text.ptr[at] == '\\' && at + 1 < text.len) at++;
        strbuf_add_byte(&json, text.ptr[at]);
    }
    return json_parse(&workspace->arena, strbuf_str(&json), JSON_STRICT).root;
}

static Str locator(Arena *out, Str name, Str reference) {
    return str_format(out, "%.*s@%.*s", STR_ARG(name), STR_ARG(reference));
}

static Str location_of(Workspace *workspace, const Folder *root, const Json *entry) {
    return path_resolve(&workspace->arena, root->path,
                        json_string(json_get(entry, "packageLocation")));
}

static const PnpMap *map_of(Workspace *workspace, const Folder *root) {
    Arena *arena = &workspace->arena;
    Str key = folder_file(workspace, root, ".pnp.cjs");
    PnpMap *map = map_get(&workspace->packages, key);
    if (map) return map;
    map = arena_new(arena, PnpMap);
    map_put(arena, &workspace->packages, str_copy(arena, key), map);
    const Json *registry = json_get(read_state(workspace, root), "packageRegistryData");
    for (size_t i = 0; item(registry, i); i++) {
        Str name = json_string(item(item(registry, i), 0));
        const Json *versions = item(item(registry, i), 1);
        for (size_t j = 0; item(versions, j); j++) {
            Str reference = json_string(item(item(versions, j), 0));
            const Json *entry = item(item(versions, j), 1);
            map_put(arena, &map->by_locator, locator(arena, name, reference), (void *)entry);
            map_put(arena, &map->by_location, location_of(workspace, root, entry), (void *)entry);
        }
    }
    return map;
}

// A dependency is [name, reference], or [name, [real name, reference]] for an alias.
static Str dependency_of(Workspace *workspace, const Json *entry, Str name) {
    const Json *dependencies = json_get(entry, "packageDependencies");
    for (size_t i = 0; item(dependencies, i); i++) {
        const Json *pair = item(dependencies, i);
        if (!str_eq(json_string(item(pair, 0)), name)) continue;
        if (item(item(pair, 1), 1)) pair = item(pair, 1);
        return locator(&workspace->scratch, json_string(item(pair, 0)), json_string(item(pair, 1)));
    }
    return S("");
}

const Package *pnp_find(Workspace *workspace, const Folder *root, Str from, Str name) {
    const PnpMap *map = map_of(workspace, root);
    for (Str at = from;; at = path_parent(at)) {
        Str found = dependency_of(workspace, map_get(&map->by_location, at), name);
        const Json *entry = found.len ? map_get(&map->by_locator, found) : NULL;
        if (entry) {
            Package *package = arena_new(&workspace->arena, Package);
            package->folder = location_of(workspace, root, entry);
            package->pnp = root->path;
            size_t version = str_find(found, S("npm:"), 0);
            if (version != STR_NOT_FOUND)
                package->version = version_parse(str_skip(found, version));
            return package;
        }
        if (path_is_root(at) || str_eq(at, root->path)) return NULL;
    }
}
