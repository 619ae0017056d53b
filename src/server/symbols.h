// Suites and tests as symbols.
#pragma once

#include "server/lsp.h"
#include "tree/tree.h"

// The title on one line; never blank, which clients refuse.
Str symbol_name(Arena *out, const TestNode *node);

void handle_document_symbol(Request *request);
void handle_workspace_symbol(Request *request);
