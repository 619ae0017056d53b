// Failures as diagnostics, which follow the text that they point into.
#pragma once

#include "run/event.h"
#include "server/wire.h"

// One test file in one run.
typedef struct {
    size_t run; // later runs have higher numbers
    Str path;
    Str text; // as it was saved when the run began, if it was open then
    const Spelling *spelling;
} RunFile;

// `is_listed` if the event's test is in the file's tree.
void diagnostics_take_event(Server *server, Arena *scratch, const RunFile *file, const Event *event,
                            bool is_listed);
// The whole file has run, so what earlier runs left is about tests that it no longer has.
void diagnostics_drop_older(Server *server, Arena *scratch, const RunFile *file);
// For files that are neither open nor in a workspace folder.
void diagnostics_drop_homeless(Server *server, Arena *scratch);

// The file's text, tree or URI may have changed.
void diagnostics_touch(Server *server, Str path);
void diagnostics_touch_all(Server *server, Arena *scratch);
// Publishes what differs.
void diagnostics_flush(Server *server, Arena *scratch);
void diagnostics_free(Server *server);
