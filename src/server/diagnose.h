// `jtr/diagnose`.
#pragma once

#include "server/state.h"

void handle_diagnose(Request *request);
