#include "server/initialize.h"

#include "base/path.h"
#include "server/changes.h"
#include "server/commands.h"
#include "server/folders.h"
#include "server/tree.h"
#include "server/uri.h"
#include "server/verdicts.h"

enum { PROTOCOL_VERSION = 1, SYNC_INCREMENTAL = 2 };

static Encoding choose_encoding(const Json *offered) {
    for (size_t i = 0; offered && i < offered->count; i++) {
        if (str_is(json_string(&offered->items[i]), "utf-8")) return ENCODING_UTF8;
        if (str_is(json_string(&offered->items[i]), "utf-16")) break;
    }
    return ENCODING_UTF16;
}

// A client in another container has an id that means nothing here.
static uv_pid_t process_to_follow(const Json *id) {
    double number = json_number(id, 0);
    if (!(number >= 1 && number <= INT32_MAX)) return 0;
    return uv_kill((uv_pid_t)number, 0) == UV_ESRCH ? 0 : (uv_pid_t)number;
}

static Client read_client(Request *request, const Json *options) {
    const Json *can = param_optional(request, request->params, "capabilities", JSON_OBJECT);
    bool can_watch =
        json_is_true(json_at(can, "workspace.didChangeWatchedFiles.dynamicRegistration"));
    const Json *trusted = param_optional(request, options, "trusted", JSON_BOOLEAN);
    const Json *literals = json_at(can, "textDocument.codeAction.codeActionLiteralSupport");
    return (Client){
        .encoding = choose_encoding(json_at(can, "general.positionEncodings")),
        .is_trusted = !trusted || trusted->boolean,
        .has_own_commands = json_is_true(json_get(options, "clientCommands")),
        .wants_run_events = json_is_true(json_get(options, "runEvents")),
        .is_watcher = can_watch && str_is(json_string(json_get(options, "watcher")), "client"),
        .can_watch = can_watch,
        .shows_progress = json_is_true(json_at(can, "window.workDoneProgress")),
        .refreshes_lenses = json_is_true(json_at(can, "workspace.codeLens.refreshSupport")),
        .has_action_literals = literals && literals->kind != JSON_NULL,
        .has_symbol_trees = json_is_true(
            json_at(can, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")),
        .labels_symbols = json_is_true(json_at(can, "textDocument.documentSymbol.labelSupport")),
        .shows_related_information =
            json_is_true(json_at(can, "textDocument.publishDiagnostics.relatedInformation")),
        .checks_diagnostic_versions =
            json_is_true(json_at(can, "textDocument.publishDiagnostics.versionSupport")),
        .answers_configuration = json_is_true(json_at(can, "workspace.configuration")),
        .registers_configuration =
            json_is_true(json_at(can, "workspace.didChangeConfiguration.dynamicRegistration")),
        .process = process_to_follow(json_get(request->params, "processId")),
    };
}

static void write_capabilities(JsonWriter *json, const Client *client) {
    json_open_object(json, "capabilities");
    json_write_string(json, "positionEncoding",
                      client->encoding == ENCODING_UTF8 ? S("utf-8") : S("utf-16"));
    json_open_object(json, "textDocumentSync");
    json_write_boolean(json, "openClose", true);
    json_write_number(json, "change", SYNC_INCREMENTAL);
    json_write_boolean(json, "save", true);
    json_close_object(json);
    json_write_raw(json, "codeLensProvider", S("{\"resolveProvider\":false}"));
    json_write_boolean(json, "codeActionProvider", true);
    json_write_raw(json, "documentSymbolProvider",
                   client->labels_symbols ? S("{\"label\":\"Tests\"}") : S("true"));
    json_write_boolean(json, "workspaceSymbolProvider", true);
    if (!client->has_own_commands) {
        json_open_object(json, "executeCommandProvider");
        commands_write_names(json, "commands");
        json_close_object(json);
    }
    json_write_raw(json, "workspace",
                   S("{\"workspaceFolders\":{\"supported\":true,\"changeNotifications\":true}}"));
    json_open_object(json, "experimental");
    json_open_object(json, "jtr");
    json_write_number(json, "version", PROTOCOL_VERSION);
    json_close_object(json);
    json_close_object(json);
    json_close_object(json);
}

// Empty if the client names none.
static Str root_uri(Request *request) {
    Str uri = json_string(param_optional(request, request->params, "rootUri", JSON_STRING));
    Str path = json_string(param_optional(request, request->params, "rootPath", JSON_STRING));
    if (uri.len > 0 || !path_is_absolute(path)) return uri;
    return uri_from_path(request->arena, path_normalize(request->arena, path));
}

void handle_initialize(Request *request) {
    Server *server = request->server;
    const Json *options = json_get(request->params, "initializationOptions");
    Client client = read_client(request, options);
    const Json *folders = param_optional(request, request->params, "workspaceFolders", JSON_ARRAY);
    Str root = root_uri(request);
    if (request->code) return;
    server->client = client;
    server->phase = PHASE_SERVING;
    verdicts_start_following(server);
    for (size_t i = 0; folders && i < folders->count; i++)
        folders_add(server, request->arena, json_string(json_get(&folders->items[i], "uri")));
    if (!folders || folders->count == 0) folders_add(server, request->arena, root);
    settings_apply(server, request->arena, options);

    JsonWriter *json = request->result;
    json_open_object(json, NULL);
    write_capabilities(json, &client);
    json_open_object(json, "serverInfo");
    json_write_string(json, "name", S("jtr"));
    json_write_string(json, "version", S(JTR_VERSION));
    json_close_object(json);
    json_close_object(json);
}

void handle_initialized(Request *request) {
    if (server_of(request)->client.is_watcher) changes_ask_client_to_watch(request->server);
    settings_subscribe(request->server);
    tree_show_scan(request->server);
}
