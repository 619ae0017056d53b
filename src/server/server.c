// The loop: bytes in, messages to their handlers, and what has piled up out again.
#include "server/server.h"

#include "os/interrupt.h"
#include "os/thread.h"
#include "server/diagnostics.h"
#include "server/documents.h"
#include "server/folders.h"
#include "server/framing.h"
#include "server/methods.h"
#include "server/run_coverage.h"
#include "server/runs.h"
#include "server/stored_coverage.h"
#include "server/tree.h"
#include "server/verdicts.h"

enum {
    FLUSH_MS = 10,
    CONGESTION = 1 << 20,
    POLL_MS = 1000,
    // Far above congestion, so that a cancel still gets through from a client that is only slow.
    MOST_BACKLOG = 16 << 20,
};

typedef struct {
    Server server;
    Framer framer;
    Arena scratch;
    uv_timer_t poll_timer;
    InterruptWatch *interrupts;
    ServerEnd end;
} Session;

bool server_is_congested(const Server *server) {
    return stdio_link_backlog(server->link) > CONGESTION;
}

static void send_message(void *context, Str body) {
    Server *server = context;
    ScopedArena scratch = {0};
    stdio_link_write(server->link, str_format(&scratch, "Content-Length: %zu\r\n\r\n", body.len),
                     body);
    if (server_is_congested(server)) run_group_pause(&server->engine.group, true);
}

static void on_engine_idle(void *server) {
    server_flush_soon(server);
}

static const char *const REFUSALS[] = {
    [FRAME_BAD_HEADER] = "the header has no valid Content-Length",
    [FRAME_BAD_CHARSET] = "the charset must be utf-8",
    [FRAME_TOO_LARGE] = "the message is larger than 64 MiB",
};

static void take_messages(Session *session) {
    Server *server = &session->server;
    while (server->phase != PHASE_STOPPING) {
        bool must_wait = stdio_link_backlog(server->link) > MOST_BACKLOG;
        stdio_link_pause_input(server->link, must_wait);
        Str body = {0};
        FrameKind kind = must_wait ? FRAME_INCOMPLETE : framer_next(&session->framer, &body);
        if (kind == FRAME_INCOMPLETE) return;
        int code = kind == FRAME_TOO_LARGE ? RPC_INVALID_REQUEST : RPC_PARSE_ERROR;
        if (kind == FRAME_MESSAGE)
            rpc_take(&server->rpc, &session->scratch, body);
        else
            rpc_refuse(&server->rpc, S(""), code, str_from(REFUSALS[kind]));
        arena_reset(&session->scratch);
    }
}

static void on_bytes(void *context, Str bytes) {
    Session *session = context;
    if (session->server.phase == PHASE_STOPPING) return;
    framer_add(&session->framer, bytes);
    take_messages(session);
}

static void on_written(void *context) {
    Session *session = context;
    Server *server = &session->server;
    if (server->engine.group.is_paused && !server_is_congested(server)) {
        run_group_pause(&server->engine.group, false);
        server_flush_soon(server);
    }
    take_messages(session);
}

static void on_end(void *context) {
    server_stop(&((Session *)context)->server);
}

// No event tells that the client has died, or that a run in another process has found tests.
static void poll_outside(uv_timer_t *timer) {
    Server *server = timer->data;
    if (server->client.process && uv_kill(server->client.process, 0) == UV_ESRCH)
        server_stop(server);
    folders_follow_observations(server);
}

static void close_handles(Session *session) {
    Server *server = &session->server;
    uv_close((uv_handle_t *)&server->flush_timer, NULL);
    uv_close((uv_handle_t *)&session->poll_timer, NULL);
    interrupt_watch_stop(session->interrupts);
    work_pool_close(server->pool);
    stdio_link_close(server->link);
}

static void flush(uv_timer_t *timer) {
    Session *session = timer->data;
    Server *server = &session->server;
    if (server->phase == PHASE_STOPPING && !server->engine.runs) close_handles(session);
    if (server->phase != PHASE_SERVING || server_is_congested(server)) return;
    runs_flush(server, &session->scratch);
    diagnostics_flush(server, &session->scratch);
    tree_flush(server, &session->scratch);
    folders_drop_unused(server, &session->scratch);
    if (server->lenses_are_stale && server->client.refreshes_lenses)
        rpc_ask(&server->rpc, "workspace/codeLens/refresh", S(""));
    server->lenses_are_stale = false;
    arena_reset(&session->scratch);
}

void server_flush_soon(Server *server) {
    uv_handle_t *timer = (uv_handle_t *)&server->flush_timer;
    if (!uv_is_active(timer) && !uv_is_closing(timer))
        uv_timer_start(&server->flush_timer, flush, FLUSH_MS, 0);
}

void server_stop(Server *server) {
    if (server->phase == PHASE_STOPPING) return;
    methods_end_work(server);
    server->phase = PHASE_STOPPING;
    server_flush_soon(server);
}

static void free_state(Server *server) {
    rpc_free(&server->rpc);
    documents_free(server);
    verdicts_free(server);
    diagnostics_free(server);
    progress_free(server);
    stored_coverage_free(server);
    for (size_t i = 0; i < MOST_KEPT_RUNS; i++) run_coverage_free(&server->run_coverage[i]);
    settings_free(&server->settings);
    overlay_delete(server->overlay);
    arena_free(&server->last_run_arena);
    Table *tables[] = {&server->folders,      &server->shown_warnings, &server->sent_files,
                       &server->unsent_files, &server->scan_waiters,   &server->runs};
    for (size_t i = 0; i < COUNT_OF(tables); i++) table_free(tables[i]);
}

static void start(Session *session) {
    Server *server = &session->server;
    server->rpc = methods_connect(server, send_message);
    server->engine = (Engine){server->system, server->loop, server->pool, .context = server,
                              .on_idle = on_engine_idle};
    server->overlay = overlay_new(server->system->host);
    server->link =
        stdio_link_open(server->loop, (StdioListener){session, on_bytes, on_written, on_end});
    session->interrupts = interrupt_watch_start(server->loop, on_end, session);
    uv_timer_init(server->loop, &server->flush_timer);
    server->flush_timer.data = session;
    uv_timer_init(server->loop, &session->poll_timer);
    session->poll_timer.data = server;
    uv_timer_start(&session->poll_timer, poll_outside, POLL_MS, POLL_MS);
}

static void serve(void *context, size_t worker) {
    (void)worker;
    Session *session = context;
    Server *server = &session->server;
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) return;
    server->loop = &loop;
    // One more than a scan takes, so that a run need not wait for it.
    server->pool = work_pool_start(&loop, os_core_count() + 1);
    if (server->pool) start(session);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&loop);
    server->loop = NULL;
    if (!server->pool) return;
    session->end = (ServerEnd){.was_shut_down = server->was_shut_down};
    free_state(server);
    framer_free(&session->framer);
    arena_free(&session->scratch);
}

ServerEnd server_serve(const System *system) {
    Session session = {
        .server.system = system,
        .end.error = {.code = ERROR_IO,
                      .message = S("cannot start: the system has no thread or descriptor left")}};
    // The loop reads open files itself, so it needs a worker's stack.
    os_run_workers(1, serve, &session);
    return session.end;
}
