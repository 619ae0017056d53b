// What the other parts of the adapter need to know of Bun's command line.
#pragma once

#include "framework/runner.h"

#define BUN_NAME_FLAGS "--test-name-pattern|-t|--grep"

// The flags of the script, the user and BUN_OPTIONS.
StrList bun_own_flags(Arena *out, const RunnerRequest *request);
