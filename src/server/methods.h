// Takes one message to its handler.
#pragma once

#include "server/state.h"

// A connection whose messages go to their handlers.
Rpc methods_connect(Server *server, void (*send)(void *server, Str body));
// Cancels all runs and requests, and stops following the workspace.
void methods_end_work(Server *server);
