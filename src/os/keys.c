#include "os/keys.h"

#include "os/fs_request.h"
#include "os/terminal.h"

#include <stdlib.h>

enum { STANDARD_INPUT = 0, KEY_SUSPEND = 26, KEY_ESCAPE = 27, FOREGROUND_CHECK_MS = 200 };

struct Keys {
    uv_timer_t background;      // polls while jtr is in the background: `fg` sends no signal
    union uv_any_handle *input; // NULL in the background, where even closing it stops the job
    bool are_typed;
    char buffer[64];
    void (*on_key)(void *context, char key);
    void *context;
};

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer);

static void lend_buffer(uv_handle_t *handle, size_t size, uv_buf_t *buffer) {
    (void)size;
    Keys *keys = handle->data;
    *buffer = uv_buf_init(keys->buffer, sizeof(keys->buffer));
}

static void close_input(Keys *keys) {
    if (!keys->input) return;
    if (keys->are_typed) (void)uv_tty_set_mode(&keys->input->tty, UV_TTY_MODE_NORMAL);
    uv_close(&keys->input->handle, free_handle);
    keys->input = NULL;
}

static bool open_input(Keys *keys) {
    uv_loop_t *loop = keys->background.loop;
    union uv_any_handle *input = heap_alloc(sizeof(union uv_any_handle));
    int status = keys->are_typed ? uv_tty_init(loop, &input->tty, STANDARD_INPUT, 1)
                                 : uv_pipe_init(loop, &input->pipe, 0);
    if (status != 0) {
        free(input);
        return false;
    }
    input->handle.data = keys;
    keys->input = input;
    status = keys->are_typed ? uv_tty_set_mode(&input->tty, UV_TTY_MODE_RAW)
                             : uv_pipe_open(&input->pipe, STANDARD_INPUT);
    return status == 0 && uv_read_start(&input->stream, lend_buffer, on_read) == 0;
}

static void take_terminal_back(uv_timer_t *background) {
    if (!job_owns_terminal()) return;
    uv_timer_stop(background);
    (void)open_input((Keys *)background);
}

static void suspend(Keys *keys) {
    close_input(keys);
    job_suspend();
    uv_timer_start(&keys->background, take_terminal_back, 0, FOREGROUND_CHECK_MS);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    Keys *keys = stream->data;
    if (count < 0) uv_read_stop(stream);
    for (ssize_t i = 0; i < count && keys->input; i++) {
        char key = buffer->base[i];
        if (key == KEY_ESCAPE) return;
        if (!keys->are_typed && i > 0 && (key == '\n' || key == '\r')) key = KEY_LINE_END;
        if (key == KEY_SUSPEND && keys->are_typed)
            suspend(keys);
        else
            keys->on_key(keys->context, key);
    }
}

Keys *keys_open(uv_loop_t *loop, void (*on_key)(void *context, char key), void *context) {
    uv_handle_type type = uv_guess_handle(STANDARD_INPUT);
    if (type == UV_TTY ? !job_owns_terminal() : type != UV_NAMED_PIPE) return NULL;
    Keys *keys = heap_alloc(sizeof(Keys));
    *keys = (Keys){.are_typed = type == UV_TTY, .on_key = on_key, .context = context};
    uv_timer_init(loop, &keys->background);
    if (open_input(keys)) return keys;
    keys_close(keys);
    return NULL;
}

bool keys_are_typed(const Keys *keys) {
    return keys && keys->are_typed;
}

void keys_close(Keys *keys) {
    close_input(keys);
    uv_close((uv_handle_t *)&keys->background, free_handle);
}
