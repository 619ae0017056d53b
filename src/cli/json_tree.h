// The lines of `jtr list --json`.
#pragma once

#include "discover/tree.h"

void json_add_file(StrBuf *out, Arena *scratch, Str cwd, const TestFile *file);
