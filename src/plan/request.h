// The request file, which tells injected code what to run. docs/reporters.md describes it.
#pragma once

#include "plan/plan.h"

Str request_json(Arena *out, const Selection *selection, const Invocation *invocation,
                 const RunnerRequest *request);
