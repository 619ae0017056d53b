// Counts the events of a run on their way to the front end.
#pragma once

#include "run/event.h"

typedef struct {
    EventSink sink;
    RunTotals totals;
} Tally;

static inline void tally_emit(Tally *tally, Event event) {
    if (event.kind == EVENT_RESULT) tally->totals.by_status[event.status]++;
    if (event.kind == EVENT_RESULT && event.is_flaky) tally->totals.flaky++;
    if (event.is_cached) tally->totals.cached++;
    if (event.kind == EVENT_ERROR) tally->totals.errors++;
    if (event.is_setup_error) tally->totals.setup_errors++;
    event.totals = tally->totals;
    tally->sink.on_event(tally->sink.context, &event);
}

// For an error that is no test's fault: a framework that cannot start, or picks that name nothing.
static inline void tally_setup_error(Tally *tally, Event event) {
    event.kind = EVENT_ERROR;
    event.is_setup_error = true;
    tally_emit(tally, event);
}
