// What LSP adds to JSON-RPC: its error codes, positions, and messages for the user.
#pragma once

#include "rpc/rpc.h"
#include "server/text.h"

typedef struct Server Server;

enum { LSP_NOT_INITIALIZED = -32002, LSP_CANCELLED = -32800, LSP_FAILED = -32803 };

TextPosition param_position(Request *request, const Json *object, const char *name);
void deferred_cancelled(Deferred *deferred);

// Asks the client to send this notification. `options` is JSON.
QuestionId lsp_register(Server *server, const char *method, const char *options);

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO, MESSAGE_LOG } MessageType;

void lsp_show(Server *server, MessageType type, Str text);
void lsp_log(Server *server, MessageType type, Str text);
