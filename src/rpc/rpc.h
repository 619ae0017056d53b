// JSON-RPC 2.0: one connection, and the message that is being handled. How messages are framed, and
// what their methods mean, is up to the owner.
#pragma once

#include "base/json.h"
#include "base/table.h"

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
};

typedef struct Rpc Rpc;

// A request or a notification. Its handler writes one value to `result`, or none for null; or
// fails; or defers the answer.
typedef struct {
    Rpc *rpc;
    void *server; // the connection's
    Arena *arena; // until the handler returns
    Str id;       // as JSON; empty for a notification
    const Json *params;
    JsonWriter *result;
    int code; // 0 unless it has failed
    Str message;
    Str data; // of a failure, as JSON; may be empty
    bool is_deferred;
} Request;

// Start one with the members down to `on_response`.
struct Rpc {
    void *server;
    void (*send)(void *server, Str body);
    void (*on_request)(Request *request, Str method);
    void (*on_notification)(Request *request, Str method);
    // The peer has answered the question with the request's id. `result` may be NULL.
    void (*on_response)(Request *request, const Json *result, bool is_refused);

    Table deferred; // by id
    size_t questions;
};

// Hands one message to its handler, and answers it unless that was deferred.
void rpc_take(Rpc *rpc, Arena *scratch, Str body);
void rpc_free(Rpc *rpc);

// Only the first failure counts.
__attribute__((format(printf, 3, 4))) void request_fail(Request *request, int code,
                                                        const char *format, ...);

// These fail the request, naming the parameter, and then give NULL or zero. Null counts as absent.
const Json *param_optional(Request *request, const Json *object, const char *name, JsonKind kind);
const Json *param_required(Request *request, const Json *object, const char *name, JsonKind kind);
Str param_string(Request *request, const Json *object, const char *name);
uint32_t param_count(Request *request, const Json *object, const char *name);
// These two are optional.
StrList param_strings(Request *request, const Json *object, const char *name);
bool param_flag(Request *request, const Json *object, const char *name);

// A request that is answered later, exactly once.
typedef struct Deferred Deferred;

// `cancel` is called for each rpc_cancel of the request. It may answer at once.
Deferred *request_defer(Request *request, void (*cancel)(void *context), void *context);
void deferred_answer(Deferred *deferred, Str result);
void deferred_refuse(Deferred *deferred, int code, Str message);
// For a protocol in which a cancelled request gets no answer.
void deferred_drop(Deferred *deferred);
void rpc_cancel(Rpc *rpc, Str id);
void rpc_cancel_all(Rpc *rpc);

// `id` and `params` are JSON; empty `params` are left out.
void rpc_refuse(Rpc *rpc, Str id, int code, Str message);
void rpc_notify(Rpc *rpc, const char *method, Str params);

// The id of a request to the peer, as JSON.
typedef struct {
    char text[128];
} QuestionId;

QuestionId rpc_ask(Rpc *rpc, const char *method, Str params);

// A JSON object in the making, in `arena`.
JsonWriter *object_begin(Arena *arena);
Str object_end(JsonWriter *json);
// Members that are missing on the way give NULL. `path` is names joined by dots.
const Json *json_at(const Json *object, const char *path);
