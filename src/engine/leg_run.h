// Runs the steps of a leg, and then an inner run with its tests; see engine/legs.h.
#pragma once

#include "engine/engine.h"

// Calls active_run_continue at the end, which may be at once.
void leg_run_start(ActiveRun *run, const PlannedScript *planned);
