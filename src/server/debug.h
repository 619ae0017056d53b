// Launch configurations for a client's own debugger.
#pragma once

#include "server/lsp.h"

void handle_debug_configurations(Request *request);
