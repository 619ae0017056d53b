// Lenses on the functions of a source, such as "3 tests, 1 failing", from the stored coverage.
#pragma once

#include "server/state.h"

// The answer to `textDocument/codeLens`, as JSON. The stored coverage must be loaded.
Str function_lenses(const Server *server, Arena *arena, Str uri);
