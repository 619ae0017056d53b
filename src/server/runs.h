// The runs that are under way.
#pragma once

#include "server/state.h"
#include "watch/policy.h"

typedef struct ServerRun ServerRun;

// For a command: the request is answered at once, and the user is told how the run went.
void runs_start_for_user(Request *request, const Json *selection);
// The same, but each process waits for a debugger, and the user is told how to attach.
void runs_start_debugging(Request *request, const Json *selection);
// For a watch. NULL if the selection fails the request. A run that finds nothing to do, or is
// cancelled before it is planned, ends without a word.
ServerRun *runs_start_automatic(Request *request, const Json *selection, const WatchOrder *order,
                                bool is_from_command);
// Whether tests run that the user started, other than under a debugger.
bool runs_have_users(const Server *server);
void runs_cancel(ServerRun *run);
void runs_cancel_all(Server *server);
// Sends the events and the progress that have piled up.
void runs_flush(Server *server, Arena *scratch);

void handle_run(Request *request);
void handle_progress_cancel(Request *request);
