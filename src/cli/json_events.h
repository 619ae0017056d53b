// The lines of `jtr run --json`.
#pragma once

#include "run/event.h"

// Adds nothing for an event that is not part of the format.
void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event);
