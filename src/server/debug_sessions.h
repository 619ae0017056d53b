// Launch configurations that start jtr, so that debugged tests give verdicts like any others.
#pragma once

#include "server/state.h"

void handle_debug_sessions(Request *request);
