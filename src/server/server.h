// `jtr serve`. docs/protocol.md describes what it says.
#pragma once

#include "engine/engine.h"
#include "os/system.h"

typedef struct {
    bool was_shut_down; // by the request, before it ended
    Error error;        // it could not start
} ServerEnd;

// Serves standard input and output until the client leaves.
ServerEnd server_serve(const System *system);

// event_relay.c: sends the events of a run that a debugger has started to the client, over a local
// socket. Each is one line, as in `jtr/runEvents`.
typedef struct EventRelay EventRelay;

// `folder_uri` is the client's spelling of `folder`. The arena must outlive the loop's last turn.
EventRelay *event_relay_new(Arena *out, Str socket, Str folder, Str folder_uri);
// The run goes on if nobody listens.
void event_relay_open(EventRelay *relay, uv_loop_t *loop);
// EVENT_END closes the relay.
void event_relay_add(EventRelay *relay, EngineRun *run, const Event *event);
