#include "os/stdio_link.h"

#include "os/terminal.h"

#include <stdlib.h>

enum { STDIN = 0, STDOUT = 1, LAST_WRITES_MS = 2000 };

typedef union uv_any_handle End;

struct StdioLink {
    StdioListener listener;
    End ends[2];
    bool is_stream[2]; // otherwise a file, which is always ready and cannot be polled
    uv_idle_t file_reader;
    uv_timer_t deadline;
    int open_handles;
    size_t open_writes;
    bool has_input;
    bool is_broken;
    bool is_closing;
    char buffer[65536];
};

typedef struct {
    uv_write_t request;
    char bytes[];
} Write;

static void on_closed(uv_handle_t *handle) {
    StdioLink *link = handle->data;
    if (--link->open_handles == 0) free(link);
}

static void close_handles(uv_timer_t *deadline) {
    StdioLink *link = deadline->data;
    if (uv_is_closing((uv_handle_t *)deadline)) return;
    uv_close((uv_handle_t *)deadline, on_closed);
    uv_close((uv_handle_t *)&link->file_reader, on_closed);
    for (size_t i = 0; i < COUNT_OF(link->ends); i++) uv_close(&link->ends[i].handle, on_closed);
}

static void take_input(StdioLink *link, ssize_t count) {
    if (count > 0)
        link->listener.on_bytes(link->listener.context, (Str){link->buffer, (size_t)count});
    if (count >= 0) return;
    stdio_link_pause_input(link, true);
    link->has_input = false;
    link->listener.on_end(link->listener.context);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    StdioLink *link = handle->data;
    *buffer = uv_buf_init(link->buffer, sizeof(link->buffer));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    take_input(stream->data, count);
}

static void read_file(uv_idle_t *idle) {
    StdioLink *link = idle->data;
    uv_fs_t request;
    uv_buf_t room = uv_buf_init(link->buffer, sizeof(link->buffer));
    int count = uv_fs_read(NULL, &request, STDIN, &room, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    take_input(link, count > 0 ? count : UV_EOF);
}

void stdio_link_pause_input(StdioLink *link, bool is_paused) {
    if (!link->has_input) return;
    uv_stream_t *input = &link->ends[STDIN].stream;
    if (link->is_stream[STDIN])
        (void)(is_paused ? uv_read_stop(input) : uv_read_start(input, on_allocate, on_read));
    else
        (void)(is_paused ? uv_idle_stop(&link->file_reader)
                         : uv_idle_start(&link->file_reader, read_file));
}

static bool open_end(uv_loop_t *loop, End *end, uv_file file) {
    uv_handle_type type = uv_guess_handle(file);
    if (type == UV_TTY && uv_tty_init(loop, &end->tty, file, 0) == 0) return true;
    uv_pipe_init(loop, &end->pipe, 0);
    return (type == UV_NAMED_PIPE || type == UV_TCP) && uv_pipe_open(&end->pipe, file) == 0;
}

StdioLink *stdio_link_open(uv_loop_t *loop, StdioListener listener) {
    StdioLink *link = heap_alloc(sizeof(StdioLink));
    link->listener = listener;
    for (uv_file file = STDIN; file <= STDOUT; file++) {
        link->is_stream[file] = open_end(loop, &link->ends[file], file);
        link->ends[file].handle.data = link;
    }
    uv_idle_init(loop, &link->file_reader);
    uv_timer_init(loop, &link->deadline);
    link->file_reader.data = link->deadline.data = link;
    link->open_handles = 4;
    link->has_input = true;
    stdio_link_pause_input(link, false);
    return link;
}

static void report_break(uv_timer_t *timer) {
    StdioLink *link = timer->data;
    link->listener.on_end(link->listener.context);
}

static void set_broken(StdioLink *link) {
    link->is_broken = true;
    if (!link->is_closing) uv_timer_start(&link->deadline, report_break, 0, 0);
}

static void on_written(uv_write_t *request, int status) {
    StdioLink *link = request->handle->data;
    free(request);
    link->open_writes--;
    if (status < 0) set_broken(link);
    if (!link->is_closing)
        link->listener.on_written(link->listener.context);
    else if (link->open_writes == 0)
        close_handles(&link->deadline);
}

void stdio_link_write(StdioLink *link, Str head, Str body) {
    if (link->is_broken) return;
    if (!link->is_stream[STDOUT]) {
        if (terminal_write(STREAM_OUT, head) != STREAM_OPEN ||
            terminal_write(STREAM_OUT, body) != STREAM_OPEN)
            set_broken(link);
        return;
    }
    Write *write = heap_alloc(sizeof(Write) + head.len + body.len);
    memcpy(write->bytes, head.ptr, head.len);
    memcpy(write->bytes + head.len, body.ptr, body.len);
    uv_buf_t bytes = uv_buf_init(write->bytes, (unsigned)(head.len + body.len));
    if (uv_write(&write->request, &link->ends[STDOUT].stream, &bytes, 1, on_written) == 0) {
        link->open_writes++;
        return;
    }
    free(write);
    set_broken(link);
}

size_t stdio_link_backlog(const StdioLink *link) {
    return uv_stream_get_write_queue_size(&link->ends[STDOUT].stream);
}

void stdio_link_close(StdioLink *link) {
    stdio_link_pause_input(link, true);
    link->is_closing = true;
    uv_timer_start(&link->deadline, close_handles, link->open_writes ? LAST_WRITES_MS : 0, 0);
}
