// Sends the events of a run in another process than the server's to the client, over a local
// socket. Each is one line, as in `jtr/runEvents`.
#pragma once

#include "engine/engine.h"

// Start one with the members down to `folder_uri`. It must outlive its loop's last turn.
typedef struct {
    Str socket;
    Str folder;
    Str folder_uri; // the client's spelling of `folder`

    uv_pipe_t pipe;
    uv_connect_t connecting;
    uv_shutdown_t closing;
} EventRelay;

// Nothing is lost but the events if nobody listens.
void event_relay_open(EventRelay *relay, uv_loop_t *loop);
// EVENT_END closes the relay.
void event_relay_add(EventRelay *relay, EngineRun *run, const Event *event);
