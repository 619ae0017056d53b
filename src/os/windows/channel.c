// A named pipe gives each writer a connection of its own, which would lose the order among them.
// So a writer sends whole lines and then waits for one byte, which says that they were handed over.
#include "os/channel.h"

#include "base/path.h"

#include <stdlib.h>

enum { WAITING_INSTANCES = 16, READ_SIZE = 65536 };

typedef struct Writer Writer;
struct Writer {
    uv_pipe_t pipe;
    Channel *channel;
    Writer *next;
    Arena arena;
    StrBuf lines; // not yet handed over
};

struct Channel {
    uv_pipe_t listener;
    ChannelReader reader;
    Writer *writers;
    size_t open_handles;
    bool is_paused;
    char buffer[READ_SIZE];
};

static void release_handle(Channel *channel) {
    if (--channel->open_handles == 0) free(channel);
}

static void on_writer_closed(uv_handle_t *pipe) {
    Writer *writer = (Writer *)pipe;
    Writer **link = &writer->channel->writers;
    while (*link != writer) link = &(*link)->next;
    *link = writer->next;
    release_handle(writer->channel);
    arena_free(&writer->arena);
    free(writer);
}

static void close_writer(Writer *writer) {
    uv_handle_t *pipe = (uv_handle_t *)&writer->pipe;
    if (!uv_is_closing(pipe)) uv_close(pipe, on_writer_closed);
}

static void on_acknowledged(uv_write_t *request, int status) {
    (void)status;
    free(request);
}

static void acknowledge(Writer *writer) {
    uv_write_t *request = heap_alloc(sizeof(uv_write_t));
    uv_buf_t byte = uv_buf_init("\n", 1);
    if (uv_write(request, (uv_stream_t *)&writer->pipe, &byte, 1, on_acknowledged) < 0)
        free(request);
}

static void lend_buffer(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((Writer *)pipe)->channel->buffer, READ_SIZE);
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer) {
    Writer *writer = (Writer *)pipe;
    if (count < 0) close_writer(writer);
    if (count <= 0) return;
    strbuf_add(&writer->lines, (Str){buffer->base, (size_t)count});
    bool is_whole = buffer->base[count - 1] == '\n';
    // Only a writer that ignores the protocol sends this much in one line.
    if (!is_whole && writer->lines.len < READ_SIZE) return;
    ChannelReader reader = writer->channel->reader;
    reader.on_bytes(reader.context, strbuf_str(&writer->lines));
    writer->lines.len = 0;
    if (is_whole) acknowledge(writer);
}

static void follow_pause(Writer *writer) {
    uv_stream_t *pipe = (uv_stream_t *)&writer->pipe;
    if (uv_is_closing((uv_handle_t *)pipe)) return;
    (void)(writer->channel->is_paused ? uv_read_stop(pipe)
                                      : uv_read_start(pipe, lend_buffer, on_read));
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    Channel *channel = (Channel *)listener;
    Writer *writer = heap_alloc(sizeof(Writer));
    *writer = (Writer){.channel = channel, .next = channel->writers, .lines.arena = &writer->arena};
    channel->writers = writer;
    channel->open_handles++;
    uv_pipe_init(listener->loop, &writer->pipe, 0);
    if (uv_accept(listener, (uv_stream_t *)&writer->pipe) == 0)
        follow_pause(writer);
    else
        close_writer(writer);
}

// By default only its creator can write to a pipe, and libuv refuses a name that is taken.
ChannelResult channel_open(Arena *out, uv_loop_t *loop, Str folder, ChannelReader reader) {
    Str path = str_format(out, "\\\\.\\pipe\\%.*s-channel", STR_ARG(path_name(folder)));
    Channel *channel = heap_alloc(sizeof(Channel));
    channel->reader = reader;
    channel->open_handles = 1;
    uv_pipe_init(loop, &channel->listener, 0);
    uv_pipe_pending_instances(&channel->listener, WAITING_INSTANCES);
    int status = uv_pipe_bind(&channel->listener, path.ptr);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&channel->listener, WAITING_INSTANCES, on_connection);
    if (status == 0) return (ChannelResult){.channel = channel, .path = path};
    channel_close(channel);
    Str message = str_format(out, "cannot make the pipe %s: %s", path.ptr, uv_strerror(status));
    return (ChannelResult){.error = {.code = ERROR_IO, .message = message}};
}

// There is nothing to drain: a writer waits until its lines have been handed over.
void channel_drain(Channel *channel) {
    (void)channel;
}

void channel_pause(Channel *channel, bool is_paused) {
    channel->is_paused = is_paused;
    for (Writer *writer = channel->writers; writer; writer = writer->next) follow_pause(writer);
}

static void on_listener_closed(uv_handle_t *listener) {
    release_handle((Channel *)listener);
}

void channel_close(Channel *channel) {
    for (Writer *writer = channel->writers; writer; writer = writer->next) close_writer(writer);
    uv_close((uv_handle_t *)&channel->listener, on_listener_closed);
}
