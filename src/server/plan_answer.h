// Answers a request with the commands that would run its Selection.
#pragma once

#include "server/state.h"

// It writes its own members into the open answer, and may add problems to the plan.
typedef void (*PlanWriter)(const Server *server, Arena *arena, JsonWriter *json, TerminalPlan *plan,
                           const void *context);

void plan_answer_start(Request *request, DebugMode debug, PlanWriter write, const void *context);
