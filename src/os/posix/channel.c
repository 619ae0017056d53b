#include "os/channel.h"

#include "base/path.h"
#include "os/fs_request.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// More than a pipe holds, yet few enough that a busy writer cannot starve the loop.
enum { READS_AT_ONCE = 32 };

struct Channel {
    uv_pipe_t pipe; // not a uv_poll_t, which refuses a FIFO on macOS
    int file;
    ChannelReader reader;
    char buffer[65536];
};

void channel_drain(Channel *channel) {
    for (int i = 0; i < READS_AT_ONCE && !uv_is_closing((uv_handle_t *)&channel->pipe); i++) {
        ssize_t count = read(channel->file, channel->buffer, sizeof(channel->buffer));
        if (count <= 0) return;
        channel->reader.on_bytes(channel->reader.context, (Str){channel->buffer, (size_t)count});
    }
}

static void lend_buffer(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Channel *channel = pipe->data;
    *buffer = uv_buf_init(channel->buffer, sizeof(channel->buffer));
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer) {
    Channel *channel = pipe->data;
    if (count > 0)
        channel->reader.on_bytes(channel->reader.context, (Str){buffer->base, (size_t)count});
}

void channel_pause(Channel *channel, bool is_paused) {
    uv_stream_t *pipe = (uv_stream_t *)&channel->pipe;
    (void)(is_paused ? uv_read_stop(pipe) : uv_read_start(pipe, lend_buffer, on_read));
}

static ChannelResult refusal(Arena *out, Str path, int status) {
    Str message =
        str_format(out, "cannot make the pipe %.*s: %s", STR_ARG(path), uv_strerror(status));
    return (ChannelResult){.error = {.code = ERROR_IO, .message = message}};
}

ChannelResult channel_open(Arena *out, uv_loop_t *loop, Str folder, ChannelReader reader) {
    Str path = path_child(out, folder, S("channel"));
    const char *name = str_to_c(out, path);
    // Open for writing too, or the pipe would end whenever one writer leaves before the next comes.
    int file = mkfifo(name, 0600) == 0 ? open(name, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0) return refusal(out, path, uv_translate_sys_error(errno));
    Channel *channel = heap_alloc(sizeof(Channel));
    channel->file = file;
    channel->reader = reader;
    uv_pipe_init(loop, &channel->pipe, 0);
    channel->pipe.data = channel;
    int status = uv_pipe_open(&channel->pipe, file);
    if (status < 0) {
        close(file);
        channel_close(channel);
        return refusal(out, path, status);
    }
    channel_pause(channel, false);
    return (ChannelResult){.channel = channel, .path = path};
}

void channel_close(Channel *channel) {
    uv_close((uv_handle_t *)&channel->pipe, free_handle);
}
