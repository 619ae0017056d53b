// Work-done progress.
#pragma once

#include "server/lsp.h"

typedef struct HeldProgress HeldProgress;

// The zero value shows nothing, and takes every call. It must not move until it has ended.
typedef struct {
    char token[128];    // as JSON
    HeldProgress *held; // until the client has accepted a token that the server made
} Progress;

typedef struct {
    const char *title;
    const Json *token; // the client's; without one, the server makes its own if `is_unasked`
    bool is_unasked;
    bool is_cancellable; // such work also reports a percentage
} ProgressOptions;

void progress_begin(Server *server, Progress *progress, ProgressOptions options);
// A negative percentage is left out.
void progress_report(Server *server, const Progress *progress, Str message, double percentage);
void progress_end(Server *server, Progress *progress, Str message);
// The client's response to any question of the server.
void progress_take_response(Server *server, Str id, bool is_accepted);
void progress_free(Server *server);
