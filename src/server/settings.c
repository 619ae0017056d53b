#include "server/settings.h"

#include "os/thread.h"
#include "server/diagnostics.h"
#include "server/folders.h"
#include "server/lenses.h"
#include "server/watching.h"

enum { MOST_JOBS = 4096 };

static void read_lenses(Request *check, ServerSettings *settings) {
    StrList names = param_strings(check, settings->values, "codeLens");
    bool is_given = param_optional(check, settings->values, "codeLens", JSON_ARRAY) != NULL;
    settings->has_lens[ACTION_RUN] = settings->has_lens[ACTION_DEBUG] = !is_given;
    for (size_t i = 0; i < names.count; i++) {
        Action action = 0;
        while (action < ACTION_COUNT && !str_is(names.items[i], action_names[action].setting))
            action++;
        if (action < ACTION_COUNT)
            settings->has_lens[action] = true;
        else if (str_is(names.items[i], "functions"))
            settings->has_function_lenses = true;
        else
            request_fail(check, RPC_INVALID_PARAMS, "\"codeLens\" has no lens \"%.*s\"",
                         STR_ARG(names.items[i]));
    }
}

void settings_apply(Server *server, Arena *scratch, const Json *values) {
    ServerSettings *settings = &server->settings;
    settings_free(settings);
    server->settings_question = (QuestionId){0};
    Str text = json_to_text(&settings->arena, values);
    settings->values = json_parse(&settings->arena, text, JSON_STRICT).root;

    Request check = {.server = server, .arena = scratch};
    read_lenses(&check, settings);
    const Json *diagnostics = param_optional(&check, values, "diagnostics", JSON_BOOLEAN);
    settings->has_diagnostics = !diagnostics || diagnostics->boolean;
    settings->runs_all_on_save = param_flag(&check, values, "runAllOnSave");
    if (param_optional(&check, values, "jobs", JSON_NUMBER))
        settings->jobs = param_count(&check, values, "jobs");
    if (settings->jobs > MOST_JOBS) settings->jobs = MOST_JOBS;
    const Json *warm = param_optional(&check, values, "warm", JSON_BOOLEAN);
    (void)param_optional(&check, values, "config", JSON_OBJECT);
    (void)param_optional(&check, values, "folders", JSON_ARRAY);
    if (check.code)
        lsp_show(server, MESSAGE_WARNING, str_concat(scratch, S("jtr settings: "), check.message));

    run_group_set_limit(&server->engine.group,
                        settings->jobs ? settings->jobs : (unsigned)os_core_count());
    warm_pool_switch(&server->engine.group.warm, !warm || warm->boolean);
    folders_configure(server, scratch);
    watching_configure(server, scratch);
    diagnostics_touch_all(server, scratch);
    server->lenses_are_stale |= table_count(&server->documents) > 0;
    server_flush_soon(server);
}

Str settings_config(const Server *server, Arena *out, Str folder) {
    const Json *config = json_get(server->settings.values, "config");
    const Json *folders = json_get(server->settings.values, "folders");
    for (size_t i = 0; folders && i < folders->count; i++) {
        Str uri = json_string(json_get(&folders->items[i], "uri"));
        if (str_eq(real_path_of_uri(server, out, uri), folder))
            config = json_get(&folders->items[i], "config");
    }
    bool is_given = config && config->kind == JSON_OBJECT && config->count > 0;
    return is_given ? json_to_text(out, config) : S("");
}

void settings_free(ServerSettings *settings) {
    arena_free(&settings->arena);
    *settings = (ServerSettings){0};
}

static bool holds_settings(const Json *values) {
    static const char *const names[] = {"codeLens", "diagnostics",  "jobs", "config",
                                        "folders",  "runAllOnSave", "warm"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (json_get(values, names[i])) return true;
    }
    return false;
}

static void ask_for_settings(Server *server) {
    if (server->client.answers_configuration)
        server->settings_question = rpc_ask(&server->rpc, "workspace/configuration",
                                            S("{\"items\":[{\"section\":\"jtr\"}]}"));
}

void settings_subscribe(Server *server) {
    if (holds_settings(server->settings.values)) return;
    if (server->client.registers_configuration)
        lsp_register(server, "workspace/didChangeConfiguration", "{\"section\":\"jtr\"}");
    ask_for_settings(server);
}

void settings_take_response(Server *server, Arena *scratch, Str id, const Json *result) {
    if (id.len > 0 && str_is(id, server->settings_question.text) && result &&
        result->kind == JSON_ARRAY && result->count == 1 && result->items[0].kind == JSON_OBJECT)
        settings_apply(server, scratch, &result->items[0]);
}

// Clients also send this with no settings, or with only those of other servers.
void handle_did_change_configuration(Request *request) {
    Server *server = request->server;
    const Json *values = json_get(request->params, "settings");
    const Json *section = param_optional(request, values, "jtr", JSON_OBJECT);
    if (section || holds_settings(values))
        settings_apply(server, request->arena, section ? section : values);
    else if (!request->code)
        ask_for_settings(server);
}
