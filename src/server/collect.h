// jtr/collect: asks the frameworks for their files and tests, and runs none.
#pragma once

#include "server/state.h"

void handle_collect(Request *request);
