#include "os/channel.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// More than a pipe holds, yet few enough that a busy writer cannot starve the loop.
enum { READS_AT_ONCE = 32 };

struct Channel {
    Arena arena;
    uv_poll_t poll;
    int file;
    ChannelReader reader;
    char buffer[65536];
};

void channel_drain(Channel *channel) {
    for (int i = 0; i < READS_AT_ONCE; i++) {
        ssize_t count = read(channel->file, channel->buffer, sizeof(channel->buffer));
        if (count <= 0) return;
        channel->reader.on_bytes(channel->reader.context, (Str){channel->buffer, (size_t)count});
    }
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    channel_drain(poll->data);
}

void channel_pause(Channel *channel, bool is_paused) {
    uv_poll_t *poll = &channel->poll;
    (void)(is_paused ? uv_poll_stop(poll) : uv_poll_start(poll, UV_READABLE, on_readable));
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
    Arena arena = {0};
    Channel *channel = arena_new(&arena, Channel);
    int status = uv_poll_init(loop, &channel->poll, file);
    if (status < 0) {
        close(file);
        arena_free(&arena);
        return refusal(out, path, status);
    }
    channel->arena = arena;
    channel->file = file;
    channel->reader = reader;
    channel->poll.data = channel;
    uv_poll_start(&channel->poll, UV_READABLE, on_readable);
    return (ChannelResult){.channel = channel, .path = path};
}

static void on_close(uv_handle_t *poll) {
    Channel *channel = poll->data;
    close(channel->file);
    Arena arena = channel->arena;
    arena_free(&arena);
}

void channel_close(Channel *channel) {
    uv_close((uv_handle_t *)&channel->poll, on_close);
}
