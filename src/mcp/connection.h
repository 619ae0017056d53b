// The Model Context Protocol on a stream of lines, in its revisions with and without a handshake.
// What a tool's call does is up to the owner.
#pragma once

#include "mcp/tools.h"
#include "rpc/rpc.h"

// Start one with the members down to `on_call`. It must not move afterwards.
typedef struct {
    void *context;
    void (*send)(void *context, Str line); // without its line break
    // It answers with tool_result, now or through request_defer.
    void (*on_call)(void *context, Request *request, const ToolCall *call);

    Rpc rpc;
    Arena arena;
    StrBuf line; // as far as it has come
    bool is_too_long;
} McpConnection;

// The bytes may be cut anywhere.
void mcp_take(McpConnection *connection, Str bytes);
void mcp_free(McpConnection *connection);
// The result of a call, as JSON.
Str tool_result(Arena *out, Str text, bool is_error);
