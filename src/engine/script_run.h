// Runs a script in its real shell. Each framework that it starts, and each call of other packages,
// is held while an inner run takes its place, and then ends as that run did.
#pragma once

#include "engine/engine.h"

typedef struct ScriptRun ScriptRun;

// `on_done` may be called at once. The ScriptRun lives in the run's arena.
void script_run_start(ActiveRun *run, const PlannedScript *planned,
                      void (*on_done)(ActiveRun *run));
void script_run_cancel(ScriptRun *script);
