#include "server/run_feed.h"
#include "server/server.h"

#include <stdlib.h>

struct EventRelay {
    Str socket;
    Str folder;
    Str folder_uri;
    uv_pipe_t pipe;
    uv_connect_t connecting;
    uv_shutdown_t closing;
};

typedef struct {
    uv_write_t request;
    Arena arena;
} Line;

EventRelay *event_relay_new(Arena *out, Str socket, Str folder, Str folder_uri) {
    return arena_copy(out,
                      (EventRelay){.socket = socket, .folder = folder, .folder_uri = folder_uri});
}

static void on_connected(uv_connect_t *connecting, int status) {
    *(int *)connecting->data = status;
}

void event_relay_open(EventRelay *relay, uv_loop_t *loop) {
    ScopedArena scratch = {0};
    int status = 1;
    relay->connecting.data = &status;
    (void)uv_pipe_init(loop, &relay->pipe, 0);
    uv_pipe_connect(&relay->connecting, &relay->pipe, str_to_c(&scratch, relay->socket),
                    on_connected);
    while (status > 0) (void)uv_run(loop, UV_RUN_ONCE);
}

static void on_written(uv_write_t *request, int status) {
    (void)status;
    Line *line = (Line *)request;
    arena_free(&line->arena);
    free(line);
}

static void on_shut_down(uv_shutdown_t *closing, int status) {
    (void)status;
    uv_close((uv_handle_t *)closing->handle, NULL);
}

void event_relay_add(EventRelay *relay, EngineRun *run, const Event *event) {
    uv_stream_t *stream = (uv_stream_t *)&relay->pipe;
    Line *line = heap_alloc(sizeof(Line));
    *line = (Line){.arena = {0}};
    Map uris = {0};
    map_put(&line->arena, &uris, relay->folder, &relay->folder_uri);
    Str json = run_event_json(&line->arena, &(Spelling){.uris = &uris}, event, &run->plan.catalog);
    Str text = str_concat(&line->arena, json, S("\n"));
    uv_buf_t bytes = uv_buf_init((char *)text.ptr, (unsigned)text.len);
    if (!json.len || uv_write(&line->request, stream, &bytes, 1, on_written) != 0)
        on_written(&line->request, 0);
    if (event->kind == EVENT_END && uv_shutdown(&relay->closing, stream, on_shut_down) != 0)
        uv_close((uv_handle_t *)stream, NULL);
}
