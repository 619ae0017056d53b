// node:test's events, which a file's process and those that it starts write between their output.
#pragma once

#include "framework/runner.h"

// The sieve lives in `arena`.
OutputSieve node_event_sieve(Arena *arena);
