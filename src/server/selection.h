// Translates a Selection of docs/protocol.md into a request for the engine.
#pragma once

#include "server/state.h"

typedef struct {
    RunRequest request;
    Choosing choosing; // it is also in the request's settings
    Map uris;          // for Spelling
} ClientSelection;

// A mistake fails the request, as does a workspace that is not trusted. The result borrows from the
// request's arena and from the JSON.
ClientSelection selection_read(Request *request, const Json *selection);
// A copy of `uris` that borrows nothing.
Map selection_copy_uris(Arena *out, const Map *uris);
// A valid Selection as JSON, with ids in place of lines, so that it outlasts edits.
Str selection_with_ids(Request *request, const Json *selection);
