// `jtr serve`. docs/protocol.md describes what it says.
#pragma once

#include "os/system.h"

typedef struct {
    bool was_shut_down; // by the request, before it ended
    Error error;        // it could not start
} ServerEnd;

// Serves standard input and output until the client leaves.
ServerEnd server_serve(const System *system);
