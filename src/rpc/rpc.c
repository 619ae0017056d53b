#include "rpc/rpc.h"

#include "base/utf8.h"

#include <stdio.h>

struct Deferred {
    Rpc *rpc;
    void (*cancel)(void *context);
    void *context;
};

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

static void send_message(Rpc *rpc, Envelope envelope) {
    ScopedArena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_string(json, "jsonrpc", S("2.0"));
    if (envelope.id.len > 0) json_write_raw(json, "id", envelope.id);
    if (envelope.method) json_write_string(json, "method", str_from(envelope.method));
    if (envelope.payload.len > 0) json_write_raw(json, envelope.key, envelope.payload);
    rpc->send(rpc->server, object_end(json));
}

static void rpc_answer(Rpc *rpc, Str id, Str result) {
    send_message(rpc, (Envelope){id, NULL, "result", result.len > 0 ? result : S("null")});
}

static void send_error(Rpc *rpc, Str id, int code, Str message, Str data) {
    ScopedArena scratch = {0};
    JsonWriter *json = object_begin(&scratch);
    json_write_number(json, "code", code);
    json_write_string(json, "message", message);
    if (data.len > 0) json_write_raw(json, "data", data);
    send_message(rpc, (Envelope){id.len > 0 ? id : S("null"), NULL, "error", object_end(json)});
}

void rpc_refuse(Rpc *rpc, Str id, int code, Str message) {
    send_error(rpc, id, code, message, S(""));
}

void rpc_notify(Rpc *rpc, const char *method, Str params) {
    send_message(rpc, (Envelope){S(""), method, "params", params});
}

QuestionId rpc_ask(Rpc *rpc, const char *method, Str params) {
    QuestionId id;
    (void)snprintf(id.text, sizeof(id.text), "\"%s %zu\"", method, ++rpc->questions);
    send_message(rpc, (Envelope){str_from(id.text), method, "params", params});
    return id;
}

Deferred *request_defer(Request *request, void (*cancel)(void *context), void *context) {
    request->is_deferred = true;
    Deferred *deferred = table_add(&request->rpc->deferred, request->id, sizeof(Deferred));
    *deferred = (Deferred){request->rpc, cancel, context};
    return deferred;
}

void deferred_drop(Deferred *deferred) {
    table_remove(&deferred->rpc->deferred, deferred);
}

void deferred_answer(Deferred *deferred, Str result) {
    rpc_answer(deferred->rpc, table_key(deferred), result);
    deferred_drop(deferred);
}

void deferred_refuse(Deferred *deferred, int code, Str message) {
    rpc_refuse(deferred->rpc, table_key(deferred), code, message);
    deferred_drop(deferred);
}

void rpc_cancel(Rpc *rpc, Str id) {
    const Deferred *deferred = table_get(&rpc->deferred, id);
    if (deferred) deferred->cancel(deferred->context);
}

void rpc_cancel_all(Rpc *rpc) {
    ScopedArena scratch = {0};
    RecordList all = table_records(&scratch, &rpc->deferred);
    for (size_t i = 0; i < all.count; i++) rpc_cancel(rpc, table_key(all.items[i]));
}

static void take_request(Request *request, Str method) {
    Rpc *rpc = request->rpc;
    if (table_get(&rpc->deferred, request->id))
        request_fail(request, RPC_INVALID_REQUEST, "a request with this id is still open");
    else
        rpc->on_request(request, method);
    if (request->code)
        send_error(rpc, request->id, request->code, request->message, request->data);
    else if (!request->is_deferred)
        rpc_answer(rpc, request->id, strbuf_str(request->result->out));
}

void rpc_take(Rpc *rpc, Arena *scratch, Str body) {
    JsonResult parsed = json_parse(scratch, utf8_repair(scratch, body), JSON_STRICT);
    if (!parsed.root) {
        rpc_refuse(rpc, S(""), RPC_PARSE_ERROR, parsed.error.message);
        return;
    }
    const Json *message = parsed.root;
    const Json *id = json_get(message, "id");
    const Json *method = json_get(message, "method");
    const Json *result = json_get(message, "result");
    const Json *error = json_get(message, "error");
    bool has_id = id && (id->kind == JSON_NUMBER || id->kind == JSON_STRING);
    StrBuf answer = {.arena = scratch};
    Request request = {rpc,
                       rpc->server,
                       scratch,
                       has_id ? json_to_text(scratch, id) : S(""),
                       json_get(message, "params"),
                       .result = &(JsonWriter){.out = &answer}};
    // Some peers leave out a null result, and every question has a string as its id.
    if (!method && id && (result || error || id->kind == JSON_STRING)) {
        rpc->on_response(&request, result, error && error->kind != JSON_NULL);
    } else if (!method || method->kind != JSON_STRING || (id && !has_id) ||
               !str_is(json_string(json_get(message, "jsonrpc")), "2.0")) {
        rpc_refuse(rpc, request.id, RPC_INVALID_REQUEST,
                   S("a message needs \"jsonrpc\": \"2.0\", a string as its \"method\", and a "
                     "number or a string if it has an \"id\""));
    } else {
        (has_id ? take_request : rpc->on_notification)(&request, method->string);
    }
}

void rpc_free(Rpc *rpc) {
    table_free(&rpc->deferred);
}
