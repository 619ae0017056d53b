// The coverage of single runs. The latest few are kept, for clients that ask for details later.
#pragma once

#include "coverage/model.h"
#include "server/run_feed.h"

// Adds that of one workspace folder's part of a run. `*coverage` starts as NULL.
void run_coverage_add(RunCoverage **coverage, Coverage part);
// Sends the `coverage` event, and takes over `coverage`. Returns a few words on it for the user.
Str run_coverage_end(RunCoverage *coverage, RunFeed *feed, Arena *out);
void run_coverage_free_all(Server *server);

void handle_coverage_details(Request *request);
