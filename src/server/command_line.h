// A selection as lines for a terminal.
#pragma once

#include "server/rpc.h"

void handle_command_line(Request *request);
