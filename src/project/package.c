#include "project/package.h"

#include "base/path.h"

static bool is_digit_at(Str text, size_t at) {
    return at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '9';
}

Version version_parse(Str text) {
    int parts[3] = {0};
    size_t at = 0;
    while (at < text.len && !is_digit_at(text, at)) at++;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (; is_digit_at(text, at) && parts[i] < 100000; at++)
            parts[i] = parts[i] * 10 + (text.ptr[at] - '0');
        if (at >= text.len || text.ptr[at++] != '.') break;
    }
    return (Version){parts[0], parts[1], parts[2]};
}

Str package_declared(const Folder *folder, Str name) {
    static const char *const sections[] = {"devDependencies", "dependencies",
                                           "optionalDependencies"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const Json *range = json_get_str(json_get(folder->manifest, sections[i]), name);
        if (range && range->kind == JSON_STRING) return range->string.len ? range->string : S("*");
    }
    return (Str){0};
}

static const Package *find_in_modules(Workspace *workspace, const Folder *folder, Str name) {
    Arena *arena = &workspace->arena;
    Str modules = folder_file(workspace, folder, "node_modules");
    Str link = path_child(&workspace->scratch, modules, name);
    Package *package = map_get(&workspace->packages, link);
    if (!package) {
        package = arena_new(arena, Package);
        map_put(arena, &workspace->packages, str_copy(arena, link), package);
        package->modules = str_copy(arena, modules);
        package->folder = workspace->host->real_path(workspace->host, arena, link);
        if (package->folder.len)
            package->manifest = workspace_json(
                workspace, path_child(&workspace->scratch, package->folder, S("package.json")),
                JSON_STRICT);
        package->version = version_parse(json_string(json_get(package->manifest, "version")));
    }
    return package->manifest ? package : NULL;
}

const Package *package_find(Workspace *workspace, Folder *folder, Str name) {
    for (const Folder *at = folder; at; at = at->parent) {
        const Package *package = NULL;
        if (folder_has(workspace, at, ".pnp.cjs"))
            package = pnp_find(workspace, at, folder->path, name);
        if (!package && folder_has(workspace, at, "node_modules"))
            package = find_in_modules(workspace, at, name);
        if (package) return package;
    }
    return NULL;
}
