// `workspace/executeCommand`.
#pragma once

#include "server/lsp.h"

void commands_write_names(JsonWriter *json, const char *key);
void handle_execute_command(Request *request);
