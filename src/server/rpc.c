#include "server/rpc.h"

#include "base/display.h"
#include "server/state.h"

#include <stdio.h>

enum { CONGESTION = 1 << 20 };

struct Deferred {
    Server *server;
    void (*cancel)(void *context);
    void *context;
};

Deferred *request_defer(Request *request, void (*cancel)(void *context), void *context) {
    request->is_deferred = true;
    Deferred *deferred = table_add(&request->server->deferred, request->id, sizeof(Deferred));
    *deferred = (Deferred){request->server, cancel, context};
    return deferred;
}

void deferred_answer(Deferred *deferred, Str result) {
    rpc_answer(deferred->server, table_key(deferred), result);
    table_remove(&deferred->server->deferred, deferred);
}

void deferred_cancelled(Deferred *deferred) {
    rpc_refuse(deferred->server, table_key(deferred), RPC_CANCELLED,
               S("the request was cancelled"));
    table_remove(&deferred->server->deferred, deferred);
}

bool rpc_is_deferred(const Server *server, Str id) {
    return table_get(&server->deferred, id) != NULL;
}

void rpc_cancel(Server *server, Str id) {
    const Deferred *deferred = table_get(&server->deferred, id);
    if (deferred) deferred->cancel(deferred->context);
}

void rpc_cancel_all(Server *server) {
    Arena scratch = {0};
    RecordList all = table_records(&scratch, &server->deferred);
    for (size_t i = 0; i < all.count; i++) rpc_cancel(server, table_key(all.items[i]));
    arena_free(&scratch);
}

JsonWriter *object_begin(Arena *arena) {
    JsonWriter *json = arena_new(arena, JsonWriter);
    json->out = arena_new(arena, StrBuf);
    json->out->arena = arena;
    json_open_object(json, NULL);
    return json;
}

Str object_end(JsonWriter *json) {
    json_close_object(json);
    return strbuf_str(json->out);
}

const Json *json_at(const Json *object, const char *path) {
    for (Str rest = str_from(path); rest.len > 0;)
        object = json_get_str(object, str_cut(&rest, '.'));
    return object;
}

typedef struct {
    Str id;
    const char *method;
    const char *key; // of the payload
    Str payload;
} Envelope;

static void send_message(Server *server, Envelope envelope) {
    Arena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_string(json, "jsonrpc", S("2.0"));
    if (envelope.id.len > 0) json_write_raw(json, "id", envelope.id);
    if (envelope.method) json_write_string(json, "method", str_from(envelope.method));
    if (envelope.payload.len > 0) json_write_raw(json, envelope.key, envelope.payload);
    Str body = object_end(json);
    stdio_link_write(server->link, str_format(&scratch, "Content-Length: %zu\r\n\r\n", body.len),
                     body);
    arena_free(&scratch);
    if (rpc_is_congested(server)) run_group_pause(&server->run_group, true);
}

void rpc_answer(Server *server, Str id, Str result) {
    send_message(server, (Envelope){id, NULL, "result", result.len > 0 ? result : S("null")});
}

void rpc_refuse(Server *server, Str id, RpcCode code, Str message) {
    Arena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_number(json, "code", code);
    json_write_string(json, "message", message);
    send_message(server, (Envelope){id.len > 0 ? id : S("null"), NULL, "error", object_end(json)});
    arena_free(&scratch);
}

void rpc_notify(Server *server, const char *method, Str params) {
    send_message(server, (Envelope){S(""), method, "params", params});
}

QuestionId rpc_ask(Server *server, const char *method, Str params) {
    QuestionId id;
    (void)snprintf(id.text, sizeof(id.text), "\"%s %zu\"", method, ++server->questions);
    send_message(server, (Envelope){str_from(id.text), method, "params", params});
    return id;
}

QuestionId rpc_register(Server *server, const char *method, const char *options) {
    Arena scratch = {0};
    QuestionId id = rpc_ask(
        server, "client/registerCapability",
        str_format(
            &scratch,
            "{\"registrations\":[{\"id\":\"jtr %s\",\"method\":\"%s\",\"registerOptions\":%s}]}",
            method, method, options));
    arena_free(&scratch);
    return id;
}

static void send_text(Server *server, const char *method, MessageType type, Str text) {
    Arena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_number(json, "type", type);
    json_write_string(json, "message", text);
    rpc_notify(server, method, object_end(json));
    arena_free(&scratch);
}

// Editors make a link of `[text](command:…)` in a message, and a title or a path can hold one.
void rpc_show(Server *server, MessageType type, Str text) {
    Arena scratch = {0};
    Str plain = display_without_controls(&scratch, text);
    StrBuf shown = {.arena = &scratch};
    for (size_t i = 0; i < plain.len; i++) {
        if (i > 0 && plain.ptr[i - 1] == ']' && plain.ptr[i] == '(') strbuf_add_byte(&shown, ' ');
        strbuf_add_byte(&shown, plain.ptr[i]);
    }
    send_text(server, "window/showMessage", type, strbuf_str(&shown));
    arena_free(&scratch);
}

void rpc_log(Server *server, MessageType type, Str text) {
    send_text(server, "window/logMessage", type, text);
}

bool rpc_is_congested(const Server *server) {
    return stdio_link_backlog(server->link) > CONGESTION;
}
