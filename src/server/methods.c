#include "server/methods.h"

#include "server/changes.h"
#include "server/collect.h"
#include "server/command_line.h"
#include "server/commands.h"
#include "server/debug.h"
#include "server/debug_sessions.h"
#include "server/diagnose.h"
#include "server/documents.h"
#include "server/explain.h"
#include "server/folders.h"
#include "server/initialize.h"
#include "server/lenses.h"
#include "server/run_coverage.h"
#include "server/run_line.h"
#include "server/runs.h"
#include "server/stored_coverage.h"
#include "server/symbols.h"
#include "server/tree.h"
#include "server/verdicts.h"
#include "server/watching.h"

void methods_end_work(Server *server) {
    if (server->phase != PHASE_SERVING) return;
    rpc_cancel_all(&server->rpc);
    watching_stop(server);
    // Twice, which kills: an editor that is closing gives the server little time.
    engine_cancel_all(&server->engine);
    engine_cancel_all(&server->engine);
    warm_pool_switch(&server->engine.group.warm, false);
    progress_end(server, &server->scan_progress, S(""));
    stored_coverage_close(server);
    verdicts_stop_following(server);
    folders_close(server);
}

static void handle_shutdown(Request *request) {
    methods_end_work(request->server);
    server_of(request)->phase = PHASE_SHUT_DOWN;
    server_of(request)->was_shut_down = true;
}

static void handle_cancel(Request *request) {
    rpc_cancel(request->rpc, json_to_text(request->arena, json_get(request->params, "id")));
}

typedef struct {
    const char *name;
    void (*handle)(Request *request);
} Method;

static const Method REQUESTS[] = {
    {"initialize", handle_initialize},
    {"shutdown", handle_shutdown},
    {"textDocument/codeLens", handle_code_lens},
    {"textDocument/codeAction", handle_code_action},
    {"textDocument/documentSymbol", handle_document_symbol},
    {"workspace/symbol", handle_workspace_symbol},
    {"workspace/executeCommand", handle_execute_command},
    {"jtr/tree", handle_tree},
    {"jtr/file", handle_file},
    {"jtr/testsAt", handle_tests_at},
    {"jtr/collect", handle_collect},
    {"jtr/run", handle_run},
    {"jtr/diagnose", handle_diagnose},
    {"jtr/verdicts", handle_verdicts},
    {"jtr/coverage", handle_coverage},
    {"jtr/coverageMarks", handle_coverage_marks},
    {"jtr/coverageDetails", handle_coverage_details},
    {"jtr/clearCoverage", handle_clear_coverage},
    {"jtr/startWatch", handle_start_watch},
    {"jtr/stopWatch", handle_stop_watch},
    {"jtr/pauseWatch", handle_pause_watch},
    {"jtr/resumeWatch", handle_resume_watch},
    {"jtr/runDue", handle_run_due},
    {"jtr/cancelWatchRun", handle_cancel_watch_run},
    {"jtr/commandLine", handle_command_line},
    {"jtr/debugConfigurations", handle_debug_configurations},
    {"jtr/runLine", handle_run_line},
    {"jtr/debugSessions", handle_debug_sessions},
    {"jtr/explain", handle_explain},
    {0},
};

static const Method NOTIFICATIONS[] = {
    {"initialized", handle_initialized},
    {"$/cancelRequest", handle_cancel},
    {"window/workDoneProgress/cancel", handle_progress_cancel},
    {"textDocument/didOpen", handle_did_open},
    {"textDocument/didChange", handle_did_change},
    {"textDocument/didSave", handle_did_save},
    {"textDocument/didClose", handle_did_close},
    {"workspace/didChangeConfiguration", handle_did_change_configuration},
    {"workspace/didChangeWatchedFiles", handle_did_change_watched_files},
    {"workspace/didChangeWorkspaceFolders", handle_did_change_workspace_folders},
    {0},
};

static const Method *find_method(const Method *methods, Str name) {
    while (methods->name && !str_is(name, methods->name)) methods++;
    return methods->name ? methods : NULL;
}

static void call(Request *request, const Method *method) {
    const Json *params = request->params;
    if (params && params->kind != JSON_OBJECT && params->kind != JSON_NULL &&
        (params->kind != JSON_ARRAY || params->count > 0))
        request_fail(request, RPC_INVALID_PARAMS, "\"params\" must be an object");
    else
        method->handle(request);
}

static void take_request(Request *request, Str name) {
    Server *server = request->server;
    const Method *method = find_method(REQUESTS, name);
    bool is_first = str_is(name, "initialize");
    if (server->phase == PHASE_NEW && !is_first)
        request_fail(request, LSP_NOT_INITIALIZED, "\"initialize\" must come first");
    else if (server->phase == PHASE_SHUT_DOWN)
        request_fail(request, RPC_INVALID_REQUEST, "the server has been shut down");
    else if (server->phase != PHASE_NEW && is_first)
        request_fail(request, RPC_INVALID_REQUEST, "the server is already initialized");
    else if (!method)
        request_fail(request, RPC_METHOD_NOT_FOUND, "unknown method: %.*s", STR_ARG(name));
    else
        call(request, method);
}

static void take_notification(Request *request, Str name) {
    const Method *method = find_method(NOTIFICATIONS, name);
    if (str_is(name, "exit")) server_stop(request->server);
    if (!method || server_of(request)->phase != PHASE_SERVING) return;
    call(request, method);
    if (!request->code) return;
    lsp_log(request->server, MESSAGE_ERROR,
            str_format(request->arena, "%s: %.*s", method->name, STR_ARG(request->message)));
}

static void take_response(Request *request, const Json *result, bool is_refused) {
    Server *server = request->server;
    if (server->phase != PHASE_SERVING) return;
    progress_take_response(server, request->id, !is_refused);
    if (is_refused && request->id.len > 0 && str_is(request->id, server->watcher_question.text))
        changes_take_refusal_to_watch(server, request->arena);
    settings_take_response(server, request->arena, request->id, result);
}

Rpc methods_connect(Server *server, void (*send)(void *server, Str body)) {
    return (Rpc){server, send, take_request, take_notification, .on_response = take_response};
}
