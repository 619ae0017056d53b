#include "server/watching.h"

#include "server/runs.h"
#include "server/selection.h"
#include "server/verdicts.h"

#include <stdlib.h>

struct Watching {
    Arena arena;
    const Json *selection; // it is read again when the folders or the settings change
    Map uris;
    bool is_from_command;
    WatchStatus told;
};

static Str status_json(Arena *out, const Watch *watch) {
    WatchStatus status = watch ? watch_status(watch) : (WatchStatus){0};
    const char *state = "idle";
    if (!status.is_ready) state = "starting";
    if (status.is_running) state = "running";
    if (status.is_paused) state = "paused";
    JsonWriter *json = object_begin(out);
    json_write_string(json, "state", str_from(watch ? state : "off"));
    json_write_number(json, "due", status.is_running ? 0 : (double)status.due_files);
    if (status.postponed_files > 0 && !status.is_running)
        json_write_number(json, "postponed", (double)status.postponed_files);
    return object_end(json);
}

static bool hears_status(const Server *server) {
    return !server->watching->is_from_command || server->client.wants_run_events;
}

static void send_status(Server *server) {
    if (!hears_status(server)) return;
    ScopedArena scratch = {0};
    rpc_notify(&server->rpc, "jtr/watchChanged", status_json(&scratch, server->engine.watch));
}

static void on_status(void *context) {
    Server *server = context;
    WatchStatus now = watch_status(server->engine.watch);
    WatchStatus told = server->watching->told;
    server->watching->told = now;
    bool counts_differ =
        now.due_files != told.due_files || now.postponed_files != told.postponed_files;
    if (now.is_ready != told.is_ready || now.is_paused != told.is_paused ||
        now.is_running != told.is_running || (!now.is_running && counts_differ))
        send_status(server);
    // Such a client has no other sign of what waits.
    if (!hears_status(server) && now.postponed_files > 0 && told.postponed_files == 0)
        lsp_show(server, MESSAGE_INFO,
                 S("End-to-end tests are due. The command jtr.runDue runs them."));
}

static EventSink on_run(void *context, EngineRun *run) {
    Server *server = context;
    return runs_follow_automatic(server, run, &server->watching->uris,
                                 server->watching->is_from_command);
}

static void on_notice(void *server, Str message) {
    lsp_show(server, MESSAGE_WARNING, message);
}

static void forget(Server *server) {
    if (server->watching) arena_free(&server->watching->arena);
    free(server->watching);
    server->watching = NULL;
}

void watching_stop(Server *server) {
    engine_watch_stop(&server->engine);
    if (server->watching) send_status(server);
    verdicts_touch_all(server);
    forget(server);
}

static void start(Request *request, const Json *selection, bool is_from_command) {
    Server *server = request->server;
    const Json *runs_now = param_optional(request, selection, "runNow", JSON_BOOLEAN);
    bool is_paused = param_flag(request, selection, "paused");
    ClientSelection read = selection_read(request, selection);
    const RunRequest *run = &read.request;
    if (run->failed_only || run->options.update_snapshots || request_names_changes(run) ||
        run->shard.count || run->reuses_passes || run->control.retries || run->control.repeats)
        request_fail(request, RPC_INVALID_PARAMS,
                     "\"failed\", \"updateSnapshots\", \"changed\", \"related\", \"cached\", "
                     "\"shard\", \"retries\" and \"repeat\" are for single runs");
    Str why =
        run->errors.count > 0 ? run->errors.items[0].message : S("Open a folder, or name a file.");
    if (run->scopes.count == 0) request_fail(request, LSP_FAILED, "%.*s", STR_ARG(why));
    if (request->code) return;
    forget(server);
    Watching *watching = server->watching = heap_alloc(sizeof(Watching));
    Str text =
        str_copy(&watching->arena, selection ? selection_with_ids(request, selection) : S("{}"));
    watching->selection = json_parse(&watching->arena, text, JSON_STRICT).root;
    watching->uris = selection_copy_uris(&watching->arena, &read.uris);
    watching->is_from_command = is_from_command;
    engine_watch(&server->engine, run,
                 (WatchSettings){.skips_first_run = is_paused || (runs_now && !runs_now->boolean),
                                 .listener = {server, on_run, on_notice, on_status}});
    watch_set_runs_all(server->engine.watch, server->settings.runs_all_on_save);
    if (is_paused) watch_pause(server->engine.watch, true);
    verdicts_touch_all(server);
    send_status(server);
}

void watching_start_for_user(Request *request, const Json *selection) {
    start(request, selection, true);
}

void watching_pause(Server *server, bool is_paused) {
    if (server->engine.watch) watch_pause(server->engine.watch, is_paused);
}

void watching_run_due(Server *server) {
    if (server->engine.watch) watch_ask(server->engine.watch, ORDER_POSTPONED);
}

void watching_configure(Server *server, Arena *scratch) {
    if (!server->watching) return;
    Request check = {.server = server, .arena = scratch};
    RunRequest run = selection_read(&check, server->watching->selection).request;
    if (run.scopes.count == 0) {
        watching_stop(server);
        return;
    }
    engine_watch_update(&server->engine, &run);
    watch_set_runs_all(server->engine.watch, server->settings.runs_all_on_save);
}

void watching_saved(Server *server, Str path) {
    if (server->engine.watch && path.len > 0) watch_saved(server->engine.watch, path);
}

static void answer_with_status(Request *request) {
    const Server *server = request->server;
    json_write_raw(request->result, NULL, status_json(request->arena, server->engine.watch));
}

void handle_start_watch(Request *request) {
    start(request, request->params, false);
    answer_with_status(request);
}

void handle_stop_watch(Request *request) {
    watching_stop(request->server);
    answer_with_status(request);
}

void handle_pause_watch(Request *request) {
    watching_pause(request->server, true);
    answer_with_status(request);
}

void handle_resume_watch(Request *request) {
    watching_pause(request->server, false);
    answer_with_status(request);
}

void handle_run_due(Request *request) {
    watching_run_due(request->server);
    answer_with_status(request);
}

void handle_cancel_watch_run(Request *request) {
    engine_watch_cancel(&server_of(request)->engine);
}
