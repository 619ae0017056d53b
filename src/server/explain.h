// `jtr explain` for a client.
#pragma once

#include "server/lsp.h"

void handle_explain(Request *request);
