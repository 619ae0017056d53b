#include "server/changes.h"

#include "base/path.h"
#include "server/folders.h"
#include "server/uri.h"
#include "server/warnings.h"

void changes_ask_client_to_watch(Server *server) {
    if (server->watcher_question.text[0]) return;
    server->watcher_question = lsp_register(server, "workspace/didChangeWatchedFiles",
                                            "{\"watchers\":[{\"globPattern\":\"**/*\"}]}");
}

void changes_watches_exhausted(Server *server) {
    if (server->client.can_watch)
        changes_ask_client_to_watch(server);
    else
        warnings_show_once(
            server, MESSAGE_WARNING,
            S("jtr cannot watch every folder, so it may miss changes made outside the editor. "
              "Raise the system's limit on watches, or exclude big folders in jtr.json."));
}

void changes_take_refusal_to_watch(Server *server, Arena *scratch) {
    server->client.can_watch = false;
    if (!server->client.is_watcher) {
        changes_watches_exhausted(server);
        return;
    }
    server->client.is_watcher = false;
    ServerFolderList folders = folders_list(server, scratch, true);
    for (size_t i = 0; i < folders.count; i++) live_index_start_watching(folders.items[i]->index);
}

// A helper or a config can serve the tests of any folder.
static void tell_all(Server *server, Arena *scratch, void (*tell)(LiveIndex *, Str), Str path) {
    ServerFolderList folders = folders_list(server, scratch, true);
    for (size_t i = 0; i < folders.count; i++) tell(folders.items[i]->index, path);
}

void changes_in_buffer(Server *server, Arena *scratch, Str path) {
    tell_all(server, scratch, live_index_edited, path);
}

void changes_on_disk(Server *server, Arena *scratch, Str uri) {
    Str name = uri_to_path(scratch, uri);
    if (name.len == 0) return;
    Str path = real_path_of(server, scratch, name);
    tell_all(server, scratch, live_index_changed, path);
    if (path_is_root(name)) return;
    // If it is a link, that may be what has changed.
    Str link =
        path_child(scratch, real_path_of(server, scratch, path_parent(name)), path_name(name));
    if (!str_eq(link, path)) tell_all(server, scratch, live_index_changed, link);
}

void handle_did_change_watched_files(Request *request) {
    const Json *changes = param_required(request, request->params, "changes", JSON_ARRAY);
    for (size_t i = 0; changes && i < changes->count; i++)
        changes_on_disk(request->server, request->arena,
                        param_string(request, &changes->items[i], "uri"));
}
