#include "cli/session.h"

#include <limits.h>

enum {
    TICK_MS = 80,
    IDLE_TICK_MS = 1000,
    WORKERS = 3, // for the watch, a plan, and coverage
};

static void on_tick(uv_timer_t *ticker) {
    Session *session = ticker->data;
    if (session->output) run_output_tick(session->output);
    if (session->has_lost_reader) return;
    session->has_lost_reader =
        session->cli->out.state != STREAM_OPEN || terminal_reader_is_gone(STREAM_OUT);
    if (session->has_lost_reader) session->on_interrupt(session->context);
}

static void close_if_idle(void *context) {
    Session *session = context;
    if (!session->is_ending || session->engine.runs ||
        uv_is_closing((uv_handle_t *)&session->ticker))
        return;
    uv_close((uv_handle_t *)&session->ticker, NULL);
    interrupt_watch_stop(session->interrupts);
    work_pool_close(session->engine.pool);
    warm_pool_switch(&session->engine.group.warm, false);
}

Error session_open(Session *session) {
    Error error = {.code = ERROR_IO,
                   .message = S("cannot start: the system has no thread or descriptor left")};
    uv_loop_t *loop = &session->loop;
    if (uv_loop_init(loop) != 0) return error;
    session->engine = (Engine){session->cli->system,
                               loop,
                               work_pool_start(loop, WORKERS),
                               {.most_processes = UINT_MAX},
                               .context = session,
                               .on_idle = close_if_idle};
    if (!session->engine.pool) {
        session_wait(session);
        return error;
    }
    session->interrupts = interrupt_watch_start(loop, session->on_interrupt, session->context);
    (void)uv_timer_init(loop, &session->ticker);
    session->ticker.data = session;
    return (Error){0};
}

void session_show(Session *session, RunOutput *output) {
    session->output = output;
    (void)uv_timer_start(&session->ticker, on_tick, output ? 0 : IDLE_TICK_MS,
                         output ? TICK_MS : IDLE_TICK_MS);
}

void session_end(Session *session) {
    session->is_ending = true;
    close_if_idle(session);
}

void session_wait(Session *session) {
    (void)uv_run(&session->loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&session->loop);
}
