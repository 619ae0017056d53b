// Addresses at which a child process can be talked to in both directions.
#pragma once

#include "base/str.h"

// A name for uv_pipe_bind that belongs to the private `folder`; empty if there can be none.
Str local_socket_name(Arena *out, Str folder);
// port.c: a port of 127.0.0.1 that nothing listens on just now; 0 if there is none.
unsigned port_find_free(void);
