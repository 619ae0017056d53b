// Keeps apart the invocations that the project's "test" script runs one after another.
#pragma once

#include "plan/plan.h"

// Sorts them in place, and sets `waits`.
void invocations_take_turns(InvocationList list, const PlanOptions *options);
