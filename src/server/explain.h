// `jtr explain` for a client.
#pragma once

#include "server/rpc.h"

void handle_explain(Request *request);
