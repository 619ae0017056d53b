// One plan being carried out, with all that listens to its events. A scope gets a second pass if
// the first could not find a test that had failed.
#pragma once

#include "engine/engine.h"

typedef struct Pass Pass;

// Carries out the plan of one of the run's scopes, unless that has nothing to run.
void pass_start(ActiveRun *run, size_t scope);
void pass_cancel(const Pass *pass);
ScopePlan *pass_scope(const Pass *pass);
const Plan *pass_plan(const Pass *pass);
