// A selection as lines for a terminal.
#pragma once

#include "server/lsp.h"

void handle_command_line(Request *request);
