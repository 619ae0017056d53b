#include "server/folders.h"

#include "base/path.h"
#include "server/changes.h"
#include "server/diagnostics.h"
#include "server/documents.h"
#include "server/stored_coverage.h"
#include "server/tree.h"
#include "server/uri.h"
#include "server/verdicts.h"
#include "server/warnings.h"
#include "server/watching.h"

#include <stdlib.h>

Str real_path_of(const Server *server, Arena *out, Str path) {
    for (Str known = path; known.len > 0; known = path_parent(known)) {
        Str real = server->system->host->real_path(server->system->host, out, known);
        if (real.len > 0) return path_resolve(out, real, path_relative(out, known, path));
        if (path_is_root(known)) break;
    }
    return path;
}

Str real_path_of_uri(const Server *server, Arena *out, Str uri) {
    return real_path_of(server, out, uri_to_path(out, uri));
}

static void on_file(void *context, Str path, bool is_edit) {
    Server *server = context;
    tree_touch(server, path);
    verdicts_touch_tree(server, path);
    if (!is_edit && !server->lenses_are_stale && documents_find(server, path))
        server->lenses_are_stale = true;
    server_flush_soon(server);
}

static void on_disk_change(void *context, Str path) {
    stored_coverage_touch(context, path);
    verdicts_touch_input(context, path);
    diagnostics_touch(context, path);
}

static void on_settled(void *context) {
    server_flush_soon(context);
}

static void on_warning(void *context, Error warning) {
    warnings_take(context, warning);
}

static void on_watches_exhausted(void *context) {
    changes_watches_exhausted(context);
}

static ServerFolder *open_folder(Server *server, Str path, Str uri) {
    ServerFolder *folder = table_add(&server->folders, path, sizeof(ServerFolder));
    folder->path = table_key(folder);
    folder->uri = str_copy(&folder->arena, uri);
    folder->index = live_index_new(&(LiveOptions){
        .loop = server->loop,
        .pool = server->pool,
        .disk = server->system->host,
        .buffers = overlay_host(server->overlay),
        .folder = path,
        .cache_folder = server->system->cache_folder,
        .has_buffers = table_count(&server->documents) > 0,
        .walks = uri.len > 0,
        .watches = !server->client.is_watcher,
        .observer = {server, on_file, on_settled, on_warning, on_watches_exhausted, on_disk_change},
    });
    return folder;
}

static void close_folder(Server *server, Arena *scratch, ServerFolder *folder) {
    TestFileList files = live_index_files(scratch, folder->index);
    for (size_t i = 0; i < files.count; i++) {
        tree_touch(server, files.items[i]->path);
        verdicts_touch_tree(server, files.items[i]->path);
    }
    live_index_close(folder->index);
    arena_free(&folder->arena);
    table_remove(&server->folders, folder);
}

static int compare_folders(const void *a, const void *b) {
    return str_compare((*(ServerFolder *const *)a)->path, (*(ServerFolder *const *)b)->path);
}

ServerFolderList folders_list(const Server *server, Arena *out, bool with_loose) {
    RecordList all = table_records(out, &server->folders);
    ServerFolderList folders = {0};
    for (size_t i = 0; i < all.count; i++) {
        ServerFolder *folder = all.items[i];
        if (with_loose || folder->uri.len > 0) array_push(out, &folders, folder);
    }
    if (folders.count > 1)
        qsort((void *)folders.items, folders.count, sizeof(ServerFolder *), compare_folders);
    return folders;
}

void folders_add(Server *server, Arena *scratch, Str uri) {
    Str path = real_path_of_uri(server, scratch, uri);
    if (path.len == 0) return;
    ServerFolder *folder = table_get(&server->folders, path);
    bool is_new = !folder || folder->uri.len == 0;
    if (is_new && folder) close_folder(server, scratch, folder);
    if (is_new) folder = open_folder(server, path, uri);
    array_push(&folder->arena, &folder->uris, str_copy(&folder->arena, uri));
}

// By its name, since a link in it may be gone or lead elsewhere by now.
static void remove_folder(Server *server, Arena *scratch, Str uri) {
    Str name = uri_to_path(scratch, uri);
    ServerFolderList folders = folders_list(server, scratch, false);
    for (size_t i = 0; i < folders.count; i++) {
        StrList uris = folders.items[i]->uris;
        StrList kept = {0};
        for (size_t j = 0; j < uris.count; j++) {
            if (!str_eq(uri_to_path(scratch, uris.items[j]), name))
                array_push(scratch, &kept, str_copy(scratch, uris.items[j]));
        }
        if (kept.count == uris.count) continue;
        close_folder(server, scratch, folders.items[i]);
        for (size_t j = 0; j < kept.count; j++) folders_add(server, scratch, kept.items[j]);
    }
}

void folders_configure(Server *server, Arena *scratch) {
    ServerFolderList folders = folders_list(server, scratch, true);
    for (size_t i = 0; i < folders.count; i++) {
        const ServerFolder *folder = folders.items[i];
        StrList inner = {0};
        for (size_t j = i + 1; j < folders.count; j++) {
            if (folders.items[j]->uri.len > 0 &&
                path_is_inside(folders.items[j]->path, folder->path))
                array_push(scratch, &inner, folders.items[j]->path);
        }
        live_index_configure(folder->index, settings_config(server, scratch, folder->path), inner);
    }
}

void folders_follow_observations(const Server *server) {
    Arena scratch = {0};
    ServerFolderList folders = folders_list(server, &scratch, true);
    for (size_t i = 0; i < folders.count; i++)
        live_index_follow_observations(folders.items[i]->index);
    arena_free(&scratch);
}

void folders_close(Server *server) {
    Arena scratch = {0};
    server->has_tree_subscriber = false;
    ServerFolderList folders = folders_list(server, &scratch, true);
    for (size_t i = 0; i < folders.count; i++) close_folder(server, &scratch, folders.items[i]);
    arena_free(&scratch);
}

ServerFolder *folders_around(const Server *server, Str path) {
    for (;; path = path_parent(path)) {
        ServerFolder *folder = table_get(&server->folders, path);
        if (folder && folder->uri.len > 0) return folder;
        if (path_is_root(path)) return NULL;
    }
}

ServerFolder *folders_known_home(const Server *server, Str path) {
    ServerFolder *folder = folders_around(server, path);
    return folder ? folder : table_get(&server->folders, path_parent(path));
}

ServerFolder *folders_home(Server *server, Arena *scratch, Str path) {
    ServerFolder *folder = folders_known_home(server, path);
    if (folder) return folder;
    folder = open_folder(server, path_parent(path), S(""));
    folders_configure(server, scratch);
    return folder;
}

void folders_drop_unused(Server *server, Arena *scratch) {
    ServerFolderList folders = folders_list(server, scratch, true);
    RecordList documents = table_records(scratch, &server->documents);
    for (size_t i = 0; i < folders.count; i++) {
        ServerFolder *folder = folders.items[i];
        bool is_used = folder->uri.len > 0;
        for (size_t j = 0; !is_used && j < documents.count; j++)
            is_used =
                folders_known_home(server, ((OpenDocument *)documents.items[j])->path) == folder;
        if (!is_used) close_folder(server, scratch, folder);
    }
}

const TestFile *folders_tests(const Server *server, Str path) {
    const ServerFolder *folder = folders_known_home(server, path);
    return folder ? live_index_get(folder->index, path) : NULL;
}

Str folders_uri(const Server *server, Arena *out, Str path) {
    const ServerFolder *folder = folders_around(server, path);
    if (folder) return uri_child(out, folder->uri, path_relative(out, folder->path, path));
    const OpenDocument *document = documents_find(server, path);
    return document ? str_copy(out, document->uri) : uri_from_path(out, path);
}

bool folders_are_settled(const Server *server, Arena *scratch) {
    ServerFolderList folders = folders_list(server, scratch, true);
    for (size_t i = 0; i < folders.count; i++) {
        if (!live_index_is_settled(folders.items[i]->index)) return false;
    }
    return true;
}

static void set_documents_open(Server *server, Arena *scratch, bool is_open) {
    RecordList documents = table_records(scratch, &server->documents);
    for (size_t i = 0; i < documents.count; i++) {
        Str path = ((OpenDocument *)documents.items[i])->path;
        LiveIndex *index = folders_home(server, scratch, path)->index;
        live_index_set_open(index, path, is_open);
        live_index_edited(index, path);
    }
}

void handle_did_change_workspace_folders(Request *request) {
    Server *server = request->server;
    Arena *scratch = request->arena;
    const Json *event = param_required(request, request->params, "event", JSON_OBJECT);
    const Json *added = param_optional(request, event, "added", JSON_ARRAY);
    const Json *removed = param_optional(request, event, "removed", JSON_ARRAY);
    if (request->code) return;
    set_documents_open(server, scratch, false);
    for (size_t i = 0; removed && i < removed->count; i++)
        remove_folder(server, scratch, param_string(request, &removed->items[i], "uri"));
    for (size_t i = 0; added && i < added->count; i++)
        folders_add(server, scratch, param_string(request, &added->items[i], "uri"));
    folders_configure(server, scratch);
    set_documents_open(server, scratch, true);
    watching_configure(server, scratch);
    if (removed && removed->count > 0) verdicts_drop_homeless(server);
    verdicts_touch_all(server);
    server->lenses_are_stale = true;
    stored_coverage_reload(server);
    tree_show_scan(server);
    server_flush_soon(server);
}
