// Launch configurations that start jtr, so that debugged tests give verdicts like any others.
#pragma once

#include "server/state.h"

// The variable in which such a configuration says what to run; cli/debuggee.h has its members.
#define DEBUGGEE_ORDER "JTR_DEBUGGEE"

void handle_debug_sessions(Request *request);
