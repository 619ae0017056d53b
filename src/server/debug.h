// Debugging a selection.
#pragma once

#include "server/rpc.h"

void handle_debug_configurations(Request *request);
// The command `jtr.debug`. `selection` is a Selection of docs/protocol.md.
void debug_start(Request *request, const Json *selection);
