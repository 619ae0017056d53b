// Continuous runs: the server's one watch, and the way from its orders to runs.
#pragma once

#include "server/runs.h"

// For commands. Starting replaces the selection that was watched.
void continuous_start_for_user(Request *request, const Json *selection);
void continuous_stop(Server *server);
void continuous_pause(Server *server, bool is_paused);
// After a change of the settings or of the workspace folders.
void continuous_configure(Server *server, Arena *scratch);
void continuous_saved(Server *server, Str path);

// From runs.c, about every run.
void continuous_run_began(Server *server);
void continuous_run_updates_snapshots(Server *server);
void continuous_run_planned(Server *server, const ServerRun *run, const Selection *selection);
void continuous_run_event(Server *server, const ServerRun *run, const Event *event);
void continuous_run_cancelled(Server *server, const ServerRun *run);
void continuous_run_ended(Server *server, const ServerRun *run);

void handle_start_watch(Request *request);
void handle_stop_watch(Request *request);
void handle_pause_watch(Request *request);
void handle_resume_watch(Request *request);
void handle_cancel_watch_run(Request *request);
