// JSON-RPC: the message that is being handled, its parameters, and messages to the client.
#pragma once

#include "base/json.h"
#include "server/text.h"

typedef struct Server Server;

typedef enum {
    RPC_OK = 0,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_FAILED = -32803,
} RpcCode;

// A request or a notification. Its handler writes one value to `result`, or none for null; or
// fails; or defers the answer.
typedef struct {
    Server *server;
    Arena *arena; // until the handler returns
    Str id;       // as JSON; empty for a notification
    const Json *params;
    JsonWriter *result;
    RpcCode code;
    Str message;
    bool is_deferred;
} Request;

// Only the first failure counts.
__attribute__((format(printf, 3, 4))) void request_fail(Request *request, RpcCode code,
                                                        const char *format, ...);

// These fail the request, naming the parameter, and then give NULL or zero. Null counts as absent.
const Json *param_optional(Request *request, const Json *object, const char *name, JsonKind kind);
const Json *param_required(Request *request, const Json *object, const char *name, JsonKind kind);
Str param_string(Request *request, const Json *object, const char *name);
uint32_t param_count(Request *request, const Json *object, const char *name);
TextPosition param_position(Request *request, const Json *object, const char *name);
// Optional.
StrList param_strings(Request *request, const Json *object, const char *name);

// A request that is answered later, exactly once.
typedef struct Deferred Deferred;

// `cancel` is called for each $/cancelRequest, and when the server stops. It may answer at once.
Deferred *request_defer(Request *request, void (*cancel)(void *context), void *context);
void deferred_answer(Deferred *deferred, Str result);
void deferred_cancelled(Deferred *deferred);
bool rpc_is_deferred(const Server *server, Str id);
void rpc_cancel(Server *server, Str id);
void rpc_cancel_all(Server *server);

// `id`, `result` and `params` are JSON; empty `params` are left out.
void rpc_answer(Server *server, Str id, Str result);
void rpc_refuse(Server *server, Str id, RpcCode code, Str message);
void rpc_notify(Server *server, const char *method, Str params);

// The method's name and a number, as JSON.
typedef struct {
    char text[128];
} QuestionId;

QuestionId rpc_ask(Server *server, const char *method, Str params);
// Asks the client to send this notification. `options` is JSON.
QuestionId rpc_register(Server *server, const char *method, const char *options);

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO, MESSAGE_LOG } MessageType;

void rpc_show(Server *server, MessageType type, Str text);
void rpc_log(Server *server, MessageType type, Str text);

// Whether the client is so far behind that all that can wait should.
bool rpc_is_congested(const Server *server);

// A JSON object in the making, in `arena`.
JsonWriter *object_begin(Arena *arena);
Str object_end(JsonWriter *json);
// Members that are missing on the way give NULL. `path` is names joined by dots.
const Json *json_at(const Json *object, const char *path);
