// The lines of `jtr list --json` and `jtr run --json`.
#pragma once

#include "run/event.h"

void json_add_file(StrBuf *out, Arena *scratch, Str cwd, const TestFile *file);
// Adds nothing for an event that is not part of the format.
void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event);
