#include "os/interrupt.h"

#include "os/terminal.h"

#include <signal.h>
#include <stdlib.h>

// libuv emulates the signals that Windows lacks.
static const int SIGNALS[] = {
    SIGINT,
    SIGTERM,
    SIGHUP,
#ifdef SIGBREAK
    SIGBREAK,
#endif
};

// A terminal signals the whole job, and a launcher in it, such as npx, passes the signal on too.
enum { ECHO_MS = 50 };

struct InterruptWatch {
    uv_signal_t handles[COUNT_OF(SIGNALS)];
    size_t open_handles;
    uint64_t echoes_until;
    void (*on_interrupt)(void *context);
    void *context;
};

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    InterruptWatch *watch = handle->data;
    if (uv_now(handle->loop) < watch->echoes_until) return;
    watch->echoes_until = uv_now(handle->loop) + ECHO_MS;
    watch->on_interrupt(watch->context);
}

InterruptWatch *interrupt_watch_start(uv_loop_t *loop, void (*on_interrupt)(void *context),
                                      void *context) {
    InterruptWatch *watch = heap_alloc(sizeof(InterruptWatch));
    *watch = (InterruptWatch){
        .open_handles = COUNT_OF(SIGNALS), .on_interrupt = on_interrupt, .context = context};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(loop, &watch->handles[i]);
        watch->handles[i].data = watch;
        if (SIGNALS[i] != SIGHUP || !job_ignores(SIGHUP))
            uv_signal_start(&watch->handles[i], on_signal, SIGNALS[i]);
        uv_unref((uv_handle_t *)&watch->handles[i]);
    }
    return watch;
}

static void on_close(uv_handle_t *handle) {
    InterruptWatch *watch = handle->data;
    if (--watch->open_handles == 0) free(watch);
}

void interrupt_watch_stop(InterruptWatch *watch) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        uv_close((uv_handle_t *)&watch->handles[i], on_close);
}

void interrupt_ignore_broken_pipes(void) {
#ifdef SIGPIPE
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN); // past `ulimit -f`, a write fails as on a full disk
#endif
}
