// Keeps jtr's injected code out of the coverage that a runtime measures by the project's own wish.
#pragma once

#include "framework/runner.h"

// Has `folder` of reporters/, and the shared one, copied to a place that neither Node nor Bun
// measures. Returns the request with that place as its reporters.
RunnerRequest unmeasured_reporters(Arena *out, const RunnerRequest *request, const char *folder,
                                   RunnerCommand *made);
