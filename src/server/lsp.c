#include "server/lsp.h"

#include "base/display.h"
#include "server/state.h"

TextPosition param_position(Request *request, const Json *object, const char *name) {
    const Json *position = param_required(request, object, name, JSON_OBJECT);
    uint32_t line = param_count(request, position, "line");
    return (TextPosition){line, param_count(request, position, "character")};
}

void deferred_cancelled(Deferred *deferred) {
    deferred_refuse(deferred, LSP_CANCELLED, S("the request was cancelled"));
}

QuestionId lsp_register(Server *server, const char *method, const char *options) {
    ScopedArena scratch = {0};
    return rpc_ask(
        &server->rpc, "client/registerCapability",
        str_format(
            &scratch,
            "{\"registrations\":[{\"id\":\"jtr %s\",\"method\":\"%s\",\"registerOptions\":%s}]}",
            method, method, options));
}

static void send_text(Server *server, const char *method, MessageType type, Str text) {
    ScopedArena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_number(json, "type", type);
    json_write_string(json, "message", text);
    rpc_notify(&server->rpc, method, object_end(json));
}

// Editors make a link of `[text](command:…)` in a message, and a title or a path can hold one.
void lsp_show(Server *server, MessageType type, Str text) {
    ScopedArena scratch = {0};
    Str plain = display_without_controls(&scratch, text);
    send_text(server, "window/showMessage", type, str_replace(&scratch, plain, S("]("), S("] (")));
}

void lsp_log(Server *server, MessageType type, Str text) {
    send_text(server, "window/logMessage", type, text);
}
