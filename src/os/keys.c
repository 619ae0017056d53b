#include "os/keys.h"

#include "base/arena.h"
#include "os/job_control.h"

#include <stdlib.h>

enum { STANDARD_INPUT = 0, KEY_SUSPEND = 26, KEY_ESCAPE = 27 };

struct Keys {
    union uv_any_handle input;
    char buffer[64];
    void (*on_key)(void *context, char key);
    void *context;
};

static void lend_buffer(uv_handle_t *handle, size_t size, uv_buf_t *buffer) {
    (void)size;
    Keys *keys = (Keys *)handle;
    *buffer = uv_buf_init(keys->buffer, sizeof(keys->buffer));
}

static void suspend(Keys *keys) {
    (void)uv_tty_set_mode(&keys->input.tty, UV_TTY_MODE_NORMAL);
    job_suspend();
    (void)uv_tty_set_mode(&keys->input.tty, UV_TTY_MODE_RAW);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    Keys *keys = (Keys *)stream;
    if (count < 0) uv_read_stop(stream);
    for (ssize_t i = 0; i < count && !uv_is_closing(&keys->input.handle); i++) {
        char key = buffer->base[i];
        if (key == KEY_ESCAPE) return;
        // A line that a script sends ends with no key of its own.
        if (!keys_are_typed(keys) && i > 0 && (key == '\n' || key == '\r')) continue;
        if (key == KEY_SUSPEND && keys_are_typed(keys))
            suspend(keys);
        else
            keys->on_key(keys->context, key);
    }
}

Keys *keys_open(uv_loop_t *loop, void (*on_key)(void *context, char key), void *context) {
    uv_handle_type type = uv_guess_handle(STANDARD_INPUT);
    if (type == UV_TTY ? !job_owns_terminal() : type != UV_NAMED_PIPE) return NULL;
    Keys *keys = heap_alloc(sizeof(Keys));
    keys->on_key = on_key;
    keys->context = context;
    int status = type == UV_TTY ? uv_tty_init(loop, &keys->input.tty, STANDARD_INPUT, 1)
                                : uv_pipe_init(loop, &keys->input.pipe, 0);
    if (status != 0) {
        free(keys);
        return NULL;
    }
    status = type == UV_TTY ? uv_tty_set_mode(&keys->input.tty, UV_TTY_MODE_RAW)
                            : uv_pipe_open(&keys->input.pipe, STANDARD_INPUT);
    if (status == 0 && uv_read_start(&keys->input.stream, lend_buffer, on_read) == 0) return keys;
    keys_close(keys);
    return NULL;
}

bool keys_are_typed(const Keys *keys) {
    return keys && keys->input.handle.type == UV_TTY;
}

static void on_closed(uv_handle_t *handle) {
    free(handle);
}

void keys_close(Keys *keys) {
    if (keys_are_typed(keys)) (void)uv_tty_set_mode(&keys->input.tty, UV_TTY_MODE_NORMAL);
    uv_close(&keys->input.handle, on_closed);
}
