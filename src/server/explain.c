#include "server/explain.h"

#include "base/path.h"
#include "engine/explain.h"
#include "server/folders.h"

enum { PAGE_WIDTH = 160 };

void handle_explain(Request *request) {
    const Server *server = request->server;
    const Host *host = server->system->host;
    Arena *arena = request->arena;
    Str path =
        real_path_of_uri(request->server, arena, param_string(request, request->params, "uri"));
    if (host->kind_of(host, path) != FILE_REGULAR)
        request_fail(request, RPC_INVALID_PARAMS, "\"uri\" must name a saved file");
    if (request->code) return;
    const ServerFolder *around = folders_around(server, path);
    Str folder = around ? around->path : path_parent(path);
    Search search =
        search_new(arena, server->system,
                   &(Scope){folder, .settings = settings_config(server, arena, folder)});
    FileExplanation explained = explain_file(&search, path);
    Page page = {.text = {.arena = arena}, .width = PAGE_WIDTH, .cwd = folder};
    explanation_show(&page, arena, &explained);
    search_close(&search);
    json_open_object(request->result, NULL);
    json_write_string(request->result, "text", strbuf_str(&page.text));
    json_close_object(request->result);
}
