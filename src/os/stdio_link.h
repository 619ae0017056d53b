// Standard input and output as one connection on a loop: pipes, sockets, a terminal or files.
#pragma once

#include "base/str.h"

#include <uv.h>

typedef struct StdioLink StdioLink;

// All are called from the loop, never from inside a function below.
typedef struct {
    void *context;
    void (*on_bytes)(void *context, Str bytes);
    void (*on_written)(void *context); // the backlog may have shrunk
    void (*on_end)(void *context);     // the input ended or the output broke; may repeat
} StdioListener;

StdioLink *stdio_link_open(uv_loop_t *loop, StdioListener listener);
// Never waits for a reader: what the system does not take is copied into the backlog.
void stdio_link_write(StdioLink *link, Str head, Str body);
size_t stdio_link_backlog(const StdioLink *link);
void stdio_link_pause_input(StdioLink *link, bool is_paused);
// The listener is not called again. The backlog gets a short time to leave.
void stdio_link_close(StdioLink *link);
