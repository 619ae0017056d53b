// Which jobs can have a warm runner, and which of them can share one.
#pragma once

#include "run/warm.h"

typedef struct {
    // Equal for commands that can share a runner; empty for a job that can have none.
    Str key;
    Str family;   // the same, but without the test files that the command names
    Str obstacle; // why there is no key, if the user would expect a warm runner
} WarmFit;

WarmFit warm_fit_of(Arena *out, const LeaseOptions *options);
