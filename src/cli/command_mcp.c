// `jtr mcp`: carries out a coding agent's calls, and answers each before its client gives up.
#include "base/path.h"
#include "cli/agent_call.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "mcp/connection.h"
#include "os/files.h"
#include "os/stdio_link.h"

enum { TICK_MS = 100, MOST_UNFETCHED = 16 };

// A call that has not given its last answer. Its key in the table is its handle.
typedef struct {
    AgentCall *call;
    size_t number;
    Deferred *waiter;  // may be NULL
    uint64_t deadline; // for that, by uv_now
    bool is_abandoned; // nobody will ask for it
} OpenCall;

typedef struct {
    Session session;
    McpConnection connection;
    AgentHost host;
    StdioLink *link; // NULL once it is closed
    uv_timer_t ticker;
    Table calls;
    size_t call_count;
} McpServer;

static void send_line(void *context, Str line) {
    McpServer *server = context;
    if (server->link) stdio_link_write(server->link, line, S("\n"));
}

static void forget(McpServer *server, OpenCall *open) {
    agent_call_delete(open->call);
    table_remove(&server->calls, open);
}

static void answer(OpenCall *open) {
    ScopedArena scratch = {0};
    Str text = agent_call_text(open->call, &scratch);
    if (!agent_call_is_done(open->call))
        text = str_format(&scratch,
                          "%.*sCall the tool `wait` with {\"handle\": \"%.*s\"} for the rest.\n",
                          STR_ARG(text), STR_ARG(table_key(open)));
    deferred_answer(open->waiter, tool_result(&scratch, text, agent_call_has_error(open->call)));
    open->waiter = NULL;
}

static void settle_calls(McpServer *server) {
    ScopedArena scratch = {0};
    RecordList calls = table_records(&scratch, &server->calls);
    bool has_waiter = false;
    for (size_t i = 0; i < calls.count; i++) {
        OpenCall *open = calls.items[i];
        bool is_done = agent_call_is_done(open->call);
        bool is_unwanted =
            open->waiter || open->is_abandoned ||
            (calls.count > MOST_UNFETCHED && open->number + MOST_UNFETCHED < server->call_count);
        if (open->waiter && (is_done || uv_now(&server->session.loop) >= open->deadline))
            answer(open);
        has_waiter |= open->waiter != NULL;
        if (is_done && is_unwanted) forget(server, open);
    }
    if (!has_waiter) uv_timer_stop(&server->ticker);
}

static void on_tick(uv_timer_t *ticker) {
    settle_calls(ticker->data);
}

// A call cannot be freed from inside its own callback.
static void settle_soon(void *context) {
    McpServer *server = context;
    if (server->link) uv_timer_start(&server->ticker, on_tick, 0, TICK_MS);
}

static void on_cancelled(void *context) {
    OpenCall *open = context;
    deferred_drop(open->waiter);
    open->waiter = NULL;
    open->is_abandoned = true;
    agent_call_cancel(open->call);
}

static OpenCall *begin_call(McpServer *server, Arena *scratch, const ToolCall *tool) {
    size_t number = ++server->call_count;
    OpenCall *open =
        table_add(&server->calls, str_format(scratch, "call-%zu", number), sizeof(OpenCall));
    *open = (OpenCall){agent_call_start(&server->host, tool), .number = number};
    return open;
}

static void on_call(void *context, Request *request, const ToolCall *tool) {
    McpServer *server = context;
    OpenCall *open = tool->words.count ? begin_call(server, request->arena, tool)
                                       : table_get(&server->calls, tool->handle);
    if (!open || open->is_abandoned) {
        Str text =
            S("No call with this handle is open. The tool `report` shows the latest verdicts.");
        json_write_raw(request->result, NULL, tool_result(request->arena, text, true));
        return;
    }
    if (open->waiter) answer(open);
    if (tool->cancels) agent_call_cancel(open->call);
    uv_update_time(&server->session.loop);
    open->waiter = request_defer(request, on_cancelled, open);
    open->deadline = uv_now(&server->session.loop) +
                     (uint64_t)(tool->wait_seconds > 0 ? tool->wait_seconds * 1000 : 0);
    settle_soon(server);
}

static void on_bytes(void *context, Str bytes) {
    McpServer *server = context;
    mcp_take(&server->connection, bytes);
    // The input may end before the next turn of the loop.
    settle_calls(server);
}

static void on_written(void *context) {
    (void)context;
}

// A second call kills the processes that the first has asked to stop.
static void stop(void *context) {
    McpServer *server = context;
    ScopedArena scratch = {0};
    RecordList calls = table_records(&scratch, &server->calls);
    for (size_t i = 0; i < calls.count; i++) agent_call_cancel(((OpenCall *)calls.items[i])->call);
    if (!server->link) return;
    stdio_link_close(server->link);
    server->link = NULL;
    uv_close((uv_handle_t *)&server->ticker, NULL);
    session_end(&server->session);
}

static void serve(McpServer *server, const System *system) {
    Session *session = &server->session;
    server->host =
        (AgentHost){system, session->options->commands, &session->engine, server, settle_soon};
    server->connection = (McpConnection){server, send_line, .on_call = on_call};
    session->engine.system = system;
    warm_pool_switch(&session->engine.group.warm, true);
    (void)uv_timer_init(&session->loop, &server->ticker);
    server->ticker.data = server;
    server->link =
        stdio_link_open(&session->loop, (StdioListener){server, on_bytes, on_written, stop});
    session_wait(session);
    RecordList calls = table_records(session->cli->arena, &server->calls);
    for (size_t i = 0; i < calls.count; i++) forget(server, calls.items[i]);
    table_free(&server->calls);
    mcp_free(&server->connection);
}

ExitCode command_mcp(Cli *cli, const Options *options) {
    System system = *cli->system;
    if (options->targets.count > 0)
        system.cwd = typed_real_path(cli->host, cli->arena,
                                     path_resolve(cli->arena, cli->cwd, options->targets.items[0]));
    McpServer server = {.session = {cli, options, &server, .on_interrupt = stop}};
    Error error = {ERROR_USAGE, .message = S("mcp takes at most one folder, which must exist")};
    if (options->targets.count <= 1 && cli->host->kind_of(cli->host, system.cwd) == FILE_FOLDER)
        error = session_open(&server.session);
    if (error.code) {
        cli_print_error(cli, error);
        return EXIT_CANNOT_RUN;
    }
    serve(&server, &system);
    return EXIT_OK;
}
