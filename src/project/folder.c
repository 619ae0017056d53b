#include "project/folder.h"

#include "base/path.h"
#include "os/text.h"

static const char *const common_key_names[] = {
    "package.json",   "node_modules", "jtr.json",      ".git",        "project.json",
    "nx.json",        ".nvmrc",       ".node-version", ".pnp.cjs",    "yarn.lock",
    "pnpm-lock.yaml", "bun.lock",     ".npmrc",        ".yarnrc.yml", "turbo.json",
    "turbo.jsonc",    NULL,
};

// Of a path into a subfolder, the first segment is what a folder's listing can show.
static void add_key_name(Workspace *workspace, const char *name) {
    if (!name) return;
    Str rest = str_from(name);
    Str first = str_copy(&workspace->arena, str_cut(&rest, '/'));
    map_put(&workspace->arena, &workspace->key_names, first, (void *)first.ptr);
}

static void add_key_names(Workspace *workspace, const char *const *names) {
    for (; names && *names; names++) add_key_name(workspace, *names);
}

void folders_collect_key_names(Workspace *workspace) {
    add_key_names(workspace, common_key_names);
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection) continue;
        add_key_names(workspace, detection->config_names);
        add_key_names(workspace, detection->shared_config_names);
        add_key_names(workspace, detection->marker_files);
        add_key_names(workspace, detection->task_files);
        for (const Wrapper *wrapper = detection->wrappers; wrapper && wrapper->command; wrapper++)
            add_key_name(workspace, wrapper->proof_file);
    }
}

FolderResult folder_entries(Workspace *workspace, Str path) {
    if (workspace->offered && str_eq(path, workspace->offered_path)) return *workspace->offered;
    return workspace->host->read_folder(workspace->host, &workspace->scratch, path);
}

static void list_key_names(Workspace *workspace, Folder *folder) {
    FolderResult listing = folder_entries(workspace, folder->path);
    folder->is_listed = !listing.error.code;
    for (size_t i = 0; i < listing.entries.count; i++) {
        const char *name = map_get(&workspace->key_names, listing.entries.items[i].name);
        if (name) array_push(&workspace->arena, &folder->key_names, str_from(name));
    }
}

Folder *folder_get(Workspace *workspace, Str path) {
    Folder *folder = map_get(&workspace->folders, path);
    if (folder) return folder;
    folder = arena_new(&workspace->arena, Folder);
    folder->path = str_copy(&workspace->arena, path);
    map_put(&workspace->arena, &workspace->folders, folder->path, folder);
    if (!path_is_root(path)) folder->parent = folder_get(workspace, path_parent(path));

    bool is_root = str_eq(path, workspace->root);
    if (is_root || !path_is_inside(workspace->root, path)) {
        list_key_names(workspace, folder);
        if (folder_has(workspace, folder, "package.json"))
            folder->manifest = workspace_json(
                workspace, folder_file(workspace, folder, "package.json"), JSON_STRICT);
    }
    bool is_other_repository =
        !path_is_inside(path, workspace->root) && strlist_contains(folder->key_names, S(".git"));
    if (!is_root && !is_other_repository) folder->outer = folder->parent;
    return folder;
}

const Folder *folder_project(Workspace *workspace, const Folder *folder) {
    while (folder && !folder_has(workspace, folder, "package.json") &&
           !folder_has(workspace, folder, "project.json"))
        folder = folder->outer;
    return folder;
}

Str folder_file(Workspace *workspace, const Folder *folder, const char *name) {
    return path_child(&workspace->scratch, folder->path, str_from(name));
}

bool folder_has(Workspace *workspace, const Folder *folder, const char *name) {
    Str rest = str_from(name);
    if (folder->is_listed && !strlist_contains(folder->key_names, str_cut(&rest, '/')))
        return false;
    if (folder->is_listed && !rest.len) return true;
    return workspace->host->kind_of(workspace->host, folder_file(workspace, folder, name)) !=
           FILE_ABSENT;
}

Folder *folder_nearest(Workspace *workspace, Folder *folder, const char *name) {
    while (folder && !folder_has(workspace, folder, name)) folder = folder->outer;
    return folder;
}

void workspace_warn(Workspace *workspace, Error warning) {
    array_push(&workspace->arena, &workspace->warnings, error_copy(&workspace->arena, warning));
}

static JsonResult *read_document(const Host *host, Arena *out, Str path, JsonDialect dialect) {
    JsonResult *document = arena_new(out, JsonResult);
    FileResult file = host_read_text(host, out, path);
    *document =
        file.error.code ? (JsonResult){.error = file.error} : json_parse(out, file.text, dialect);
    document->error.where.path = str_copy(out, path);
    return document;
}

static void add_document(Workspace *workspace, JsonResult *document) {
    map_put(&workspace->arena, &workspace->documents, document->error.where.path, document);
    if (document->error.code && document->error.code != ERROR_ABSENT)
        workspace_warn(workspace, document->error);
}

const Json *workspace_json(Workspace *workspace, Str path, JsonDialect dialect) {
    JsonResult *document = map_get(&workspace->documents, path);
    if (!document) {
        document = read_document(workspace->host, &workspace->arena, path, dialect);
        add_document(workspace, document);
    }
    return document->root;
}

void workspace_read_manifest(Workspace *workspace, Str folder) {
    Str path = folder_file(workspace, &(Folder){.path = folder}, "package.json");
    if (map_get(&workspace->documents, path)) return;
    Arena arena = {0};
    if (workspace->manifest_arenas.count > 0)
        arena = workspace->manifest_arenas.items[--workspace->manifest_arenas.count];
    path = str_copy(&arena, path);
    mutex_unlock(workspace->lock);
    JsonResult *document = read_document(workspace->host, &arena, path, JSON_STRICT);
    mutex_lock(workspace->lock);
    array_push(&workspace->arena, &workspace->manifest_arenas, arena);
    if (!map_get(&workspace->documents, path)) add_document(workspace, document);
}

Str workspace_display(const Workspace *workspace, Str path) {
    if (str_eq(path, workspace->root)) return S(".");
    if (!path_is_inside(path, workspace->root)) return path;
    return str_skip(path, workspace->root.len + !path_is_root(workspace->root));
}
