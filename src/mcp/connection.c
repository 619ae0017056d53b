#include "mcp/connection.h"

enum { LONGEST_LINE = 16 << 20, UNSUPPORTED_VERSION = -32022, HOUR_MS = 3600000 };

#define STATELESS_VERSION "2026-07-28"
#define SERVER_INFO "{\"name\":\"jtr\",\"version\":\"" JTR_VERSION "\"}"

// The newest comes first. They differ in nothing that this server uses.
static const char *const HANDSHAKE_VERSIONS[] = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                 "2024-11-05", NULL};

// Clients of the older revisions ignore these members.
static JsonWriter *result_begin(Arena *out) {
    JsonWriter *json = object_begin(out);
    json_write_string(json, "resultType", S("complete"));
    json_write_raw(json, "_meta", S("{\"io.modelcontextprotocol/serverInfo\":" SERVER_INFO "}"));
    return json;
}

Str tool_result(Arena *out, Str text, bool is_error) {
    JsonWriter *json = result_begin(out);
    json_open_array(json, "content");
    json_open_object(json, NULL);
    json_write_string(json, "type", S("text"));
    json_write_string(json, "text", text);
    json_close_object(json);
    json_close_array(json);
    json_write_boolean(json, "isError", is_error);
    return object_end(json);
}

static void write_offer(JsonWriter *json) {
    json_write_raw(json, "capabilities", S("{\"tools\":{}}"));
    json_write_string(json, "instructions",
                      S("Runs this project's JavaScript and TypeScript tests, whatever their "
                        "framework. Paths are relative to the project. After an edit, call run "
                        "with changed or related; if a failure makes no sense, call diagnose."));
}

static void write_cache_hints(JsonWriter *json) {
    json_write_number(json, "ttlMs", HOUR_MS);
    json_write_string(json, "cacheScope", S("public"));
}

static Str initialize(Request *request) {
    Str wanted = param_string(request, request->params, "protocolVersion");
    JsonWriter *json = object_begin(request->arena);
    json_write_string(json, "protocolVersion",
                      str_is_any(wanted, HANDSHAKE_VERSIONS) ? wanted
                                                             : str_from(HANDSHAKE_VERSIONS[0]));
    json_write_raw(json, "serverInfo", S(SERVER_INFO));
    write_offer(json);
    return object_end(json);
}

static Str discover(Request *request) {
    JsonWriter *json = result_begin(request->arena);
    json_write_raw(json, "supportedVersions", S("[\"" STATELESS_VERSION "\"]"));
    write_offer(json);
    write_cache_hints(json);
    return object_end(json);
}

static Str list_tools(Request *request) {
    JsonWriter *json = result_begin(request->arena);
    tools_write(json, "tools");
    write_cache_hints(json);
    return object_end(json);
}

static Str call_tool(Request *request) {
    const McpConnection *connection = request->server;
    Str name = param_string(request, request->params, "name");
    const Json *arguments = param_optional(request, request->params, "arguments", JSON_OBJECT);
    ToolCall call = {0};
    if (!tool_call_read(request->arena, name, arguments, &call))
        request_fail(request, RPC_INVALID_PARAMS,
                     "there is no tool \"%.*s\"; tools/list names them", STR_ARG(name));
    if (request->code) return S("");
    // A model can mend its arguments only if it gets the problem as a result.
    if (call.problem.len) return tool_result(request->arena, call.problem, true);
    connection->on_call(connection->context, request, &call);
    return S("");
}

static Str ping(Request *request) {
    (void)request;
    return S("{}");
}

static bool check_version(Request *request) {
    const Json *version =
        json_get(json_get(request->params, "_meta"), "io.modelcontextprotocol/protocolVersion");
    if (!version || str_is(json_string(version), STATELESS_VERSION)) return true;
    request_fail(request, UNSUPPORTED_VERSION, "this protocol version is not supported");
    request->data =
        str_format(request->arena, "{\"supported\":[\"" STATELESS_VERSION "\"],\"requested\":%s}",
                   str_to_c(request->arena, json_to_text(request->arena, version)));
    return false;
}

static void on_request(Request *request, Str method) {
    static const struct {
        const char *name;
        Str (*answer)(Request *request);
    } methods[] = {{"initialize", initialize},
                   {"server/discover", discover},
                   {"ping", ping},
                   {"tools/list", list_tools},
                   {"tools/call", call_tool}};
    if (!check_version(request)) return;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (!str_is(method, methods[i].name)) continue;
        Str result = methods[i].answer(request);
        if (result.len) json_write_raw(request->result, NULL, result);
        return;
    }
    request_fail(request, RPC_METHOD_NOT_FOUND, "there is no method \"%.*s\"", STR_ARG(method));
}

static void on_notification(Request *request, Str method) {
    if (str_is(method, "notifications/cancelled"))
        rpc_cancel(request->rpc,
                   json_to_text(request->arena, json_get(request->params, "requestId")));
}

// This server asks nothing.
static void on_response(Request *request, const Json *result, bool is_refused) {
    if (!result && !is_refused)
        rpc_refuse(request->rpc, request->id, RPC_INVALID_REQUEST,
                   S("a request needs a \"method\""));
}

static void send_line(void *server, Str body) {
    const McpConnection *connection = server;
    connection->send(connection->context, body);
}

static void end_line(McpConnection *connection) {
    Str line = str_trim(str_without_bom(strbuf_str(&connection->line)));
    if (connection->is_too_long)
        rpc_refuse(&connection->rpc, S(""), RPC_INVALID_REQUEST,
                   S("the message is larger than 16 MiB"));
    else if (line.len > 0)
        rpc_take(&connection->rpc, &connection->arena, line);
    connection->is_too_long = false;
    connection->line = (StrBuf){0};
    arena_reset(&connection->arena);
}

void mcp_take(McpConnection *connection, Str bytes) {
    if (!connection->rpc.server)
        connection->rpc =
            (Rpc){connection, send_line, on_request, on_notification, .on_response = on_response};
    while (bytes.len > 0) {
        size_t available = bytes.len;
        Str part = str_cut(&bytes, '\n');
        connection->line.arena = &connection->arena;
        connection->is_too_long |= connection->line.len + part.len > LONGEST_LINE;
        if (!connection->is_too_long) strbuf_add(&connection->line, part);
        if (part.len < available) end_line(connection);
    }
}

void mcp_free(McpConnection *connection) {
    rpc_free(&connection->rpc);
    arena_free(&connection->arena);
}
