// What the client and the server tell each other first.
#pragma once

#include "server/lsp.h"

void handle_initialize(Request *request);
void handle_initialized(Request *request);
