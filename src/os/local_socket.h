// Where a child process can connect to jtr, for a conversation in both directions.
#pragma once

#include "base/str.h"

// A name for uv_pipe_bind that belongs to the private `folder`; empty if there can be none.
Str local_socket_name(Arena *out, Str folder);
