// Runs as the client sees them: their events, progress and answers.
#pragma once

#include "server/state.h"

// For a command: the request is answered at once, and the user is told how the run went.
void runs_start_for_user(Request *request, const Json *selection);
// The same, but each process waits for a debugger, and the user is told how to attach.
void runs_start_debugging(Request *request, const Json *selection);
// Returns the sink for a run that the watch has started. `uris` are as in Spelling.
EventSink runs_follow_automatic(Server *server, EngineRun *run, const Map *uris,
                                bool is_from_command);
// Sends the events and the progress that have piled up.
void runs_flush(Server *server, Arena *scratch);

void handle_run(Request *request);
void handle_progress_cancel(Request *request);
