// Takes one message to its handler.
#pragma once

#include "server/state.h"

void methods_dispatch(Server *server, Arena *scratch, Str body);
// Cancels all runs and requests, and stops following the workspace.
void methods_end_work(Server *server);
