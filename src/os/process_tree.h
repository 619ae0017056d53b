// The per-platform half of process.c.
#pragma once

#include "base/str.h"

#include <uv.h>

// Ends the descendants of `leader`, which was started detached, and `leader` itself if it lives.
// Those that left its group are known by `mark`, a text in the environment that they inherited.
void process_tree_end(uv_pid_t leader, Str mark, bool by_force);

Str process_signal_name(Arena *out, int signal_number);
extern const char process_path_separator;
