// What every scan finds again, and the user should hear only once.
#pragma once

#include "server/lsp.h"

// MESSAGE_LOG goes to the log, and any other type pops up.
void warnings_show_once(Server *server, MessageType type, Str text);
void warnings_take(Server *server, Error warning);
