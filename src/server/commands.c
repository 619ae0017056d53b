#include "server/commands.h"

#include "server/runs.h"
#include "server/watching.h"

static void run_last(Request *request, const Json *selection) {
    (void)selection;
    Str last = str_copy(request->arena, server_of(request)->last_run);
    if (last.len > 0)
        runs_start_for_user(request, json_parse(request->arena, last, JSON_STRICT).root);
    else
        lsp_show(request->server, MESSAGE_INFO, S("No test has been run yet."));
}

static void run_related(Request *request, const Json *selection) {
    if (json_get(selection, "related"))
        runs_start_for_user(request, selection);
    else
        request_fail(request, RPC_INVALID_PARAMS, "\"arguments\" must name a file");
}

static void cancel_all(Request *request, const Json *selection) {
    (void)selection;
    engine_cancel_all(&server_of(request)->engine);
}

static void stop_watching(Request *request, const Json *selection) {
    (void)selection;
    watching_stop(request->server);
}

static void pause_watching(Request *request, const Json *selection) {
    (void)selection;
    watching_pause(request->server, true);
}

static void resume_watching(Request *request, const Json *selection) {
    (void)selection;
    watching_pause(request->server, false);
}

static void run_due(Request *request, const Json *selection) {
    (void)selection;
    watching_run_due(request->server);
}

typedef struct {
    const char *name;
    void (*execute)(Request *request, const Json *selection);
    const char *flag;    // that it sets in the selection
    const char *targets; // the member of the selection that its arguments become
} ServerCommand;

static const ServerCommand COMMANDS[] = {
    {"jtr.run", runs_start_for_user, NULL, "include"},
    {"jtr.debug", runs_start_debugging, NULL, "include"},
    {"jtr.updateSnapshots", runs_start_for_user, "updateSnapshots", "include"},
    {"jtr.coverage", runs_start_for_user, "coverage", "include"},
    {"jtr.runFailed", runs_start_for_user, "failed", "include"},
    {"jtr.runChanged", runs_start_for_user, "changed", "include"},
    {"jtr.runRelated", run_related, NULL, "related"},
    {"jtr.runLast", run_last, NULL, "include"},
    {"jtr.cancel", cancel_all, NULL, "include"},
    {"jtr.watch", watching_start_for_user, NULL, "include"},
    {"jtr.watchWithCoverage", watching_start_for_user, "coverage", "include"},
    {"jtr.stopWatching", stop_watching, NULL, "include"},
    {"jtr.pauseWatching", pause_watching, NULL, "include"},
    {"jtr.resumeWatching", resume_watching, NULL, "include"},
    {"jtr.runDue", run_due, NULL, "include"},
};

void commands_write_names(JsonWriter *json, const char *key) {
    json_open_array(json, key);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        json_write_string(json, NULL, str_from(COMMANDS[i].name));
    json_close_array(json);
}

static const Json *selection_of(Arena *out, const ServerCommand *command, const Json *targets) {
    JsonWriter *json = object_begin(out);
    if (targets && targets->count > 0)
        json_write_raw(json, command->targets, json_to_text(out, targets));
    if (command->flag) json_write_boolean(json, command->flag, true);
    return json_parse(out, object_end(json), JSON_STRICT).root;
}

void handle_execute_command(Request *request) {
    Str name = param_string(request, request->params, "command");
    const Json *targets = param_optional(request, request->params, "arguments", JSON_ARRAY);
    for (size_t i = 0; !request->code && i < COUNT_OF(COMMANDS); i++) {
        if (!str_is(name, COMMANDS[i].name)) continue;
        COMMANDS[i].execute(request, selection_of(request->arena, &COMMANDS[i], targets));
        return;
    }
    request_fail(request, RPC_INVALID_PARAMS, "\"command\" is unknown: %.*s", STR_ARG(name));
}
