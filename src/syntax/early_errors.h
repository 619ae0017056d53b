// The grammar accepts more than the language does, and a compiler rejects the whole file for the
// rest. This finds the kinds that a half-made edit leaves, such as a name that is declared twice.
#pragma once

#include "syntax/document.h"

// `function` is not inside another function.
bool function_has_early_error(Document *document, const Node *function);
