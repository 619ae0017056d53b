// Finds out when a test fails, by running it alone, again and again, and after other tests.
#pragma once

#include "engine/engine.h"
#include "engine/finding.h"

typedef struct {
    void *context;
    void (*on_stage)(void *context, Str text); // says what comes next
    // Called once. The finding and the Diagnosis are gone afterwards.
    void (*on_done)(void *context, const Finding *finding);
} DiagnosisListener;

typedef struct Diagnosis Diagnosis;

// Of several picked tests, the first that fails is examined. `control.repeats` says how often it
// may run alone.
Diagnosis *diagnosis_start(Engine *engine, const RunRequest *request, DiagnosisListener listener);
void diagnosis_cancel(Diagnosis *diagnosis);
