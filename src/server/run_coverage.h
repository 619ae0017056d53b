// The coverage of single runs. The latest few are kept, for clients that ask for details later.
#pragma once

#include "coverage/model.h"
#include "server/run_feed.h"

// Sends the `coverage` event, and keeps a copy. It takes over `calls`, which may be NULL. Returns
// a few words on it for the user.
Str run_coverage_report(RunFeed *feed, Arena *out, Coverage coverage, RunCalls *calls);
void run_coverage_free(RunCoverage *kept);

void handle_coverage_details(Request *request);
