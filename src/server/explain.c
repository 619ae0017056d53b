#include "server/explain.h"

#include "base/path.h"
#include "front/report.h"
#include "server/folders.h"

enum { PAGE_WIDTH = 160 };

void handle_explain(Request *request) {
    Arena *arena = request->arena;
    Str path = real_path_of_uri(arena, param_string(request, request->params, "uri"));
    if (host_system.kind_of(&host_system, path) != FILE_REGULAR)
        request_fail(request, RPC_INVALID_PARAMS, "\"uri\" must name a saved file");
    if (request->code) return;
    const ServerFolder *around = folders_around(request->server, path);
    Str folder = around ? around->path : path_parent(path);
    Search search = search_new(arena, request->server->system, folder);
    workspace_override(search.workspace, folder, settings_config(request->server, arena, folder));
    Report report = report_make(&search, path);
    Page page = {.text = {.arena = arena}, .width = PAGE_WIDTH, .cwd = folder};
    report_show(&page, arena, &report);
    search_close(&search);
    json_open_object(request->result, NULL);
    json_write_string(request->result, "text", strbuf_str(&page.text));
    json_close_object(request->result);
}
