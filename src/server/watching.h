// Continuous runs as the client sees them: what is watched, and in which state.
#pragma once

#include "server/state.h"

// For commands. Starting replaces the selection that was watched.
void watching_start_for_user(Request *request, const Json *selection);
void watching_stop(Server *server);
void watching_pause(Server *server, bool is_paused);
void watching_run_due(Server *server);
// Call it after a change of the settings or of the workspace folders.
void watching_configure(Server *server, Arena *scratch);
void watching_saved(Server *server, Str path);

void handle_start_watch(Request *request);
void handle_stop_watch(Request *request);
void handle_pause_watch(Request *request);
void handle_resume_watch(Request *request);
void handle_run_due(Request *request);
void handle_cancel_watch_run(Request *request);
