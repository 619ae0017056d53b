// The failures in the record of verdicts as diagnostics, which follow the text that they point
// into.
#pragma once

#include "server/shown_verdicts.h"

// Replaces the marks of `owner`, a slot of the record. `uri` is the test file's as a run has
// spelled it, and may be empty.
void diagnostics_replace(Server *server, Arena *scratch, Str owner, const ShownVerdicts *shown,
                         Str uri);

// The file's text or URI may have changed.
void diagnostics_touch(Server *server, Str path);
void diagnostics_touch_all(Server *server, Arena *scratch);
// Publishes what differs.
void diagnostics_flush(Server *server, Arena *scratch);
void diagnostics_free(Server *server);
