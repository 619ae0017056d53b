// A pipe with a name, which any number of processes open and write to as they would to a file.
// Their writes block while jtr is behind, and arrive even if the writer exits right afterwards.
#pragma once

#include "base/error.h"

#include <uv.h>

typedef struct Channel Channel;

typedef struct {
    void *context;
    void (*on_bytes)(void *context, Str bytes);
} ChannelReader;

typedef struct {
    Channel *channel; // NULL on error
    Str path;
    Error error;
} ChannelResult;

// `folder` is private to the user.
ChannelResult channel_open(Arena *out, uv_loop_t *loop, Str folder, ChannelReader reader);
// Hands over, before it returns, all that has been written. Not to be called by the reader.
void channel_drain(Channel *channel);
// While paused, only channel_drain reads, so the writers soon wait.
void channel_pause(Channel *channel, bool is_paused);
// The reader is not called again. The loop must run once more to release the channel.
void channel_close(Channel *channel);
