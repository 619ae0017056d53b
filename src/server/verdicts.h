// Follows the record of verdicts of each folder, whichever process writes it, and passes what it
// holds on to the diagnostics and to a client that has asked.
#pragma once

#include "server/state.h"

void verdicts_start_following(Server *server);
// A file or folder has changed, on disk or in a buffer.
void verdicts_touch_input(Server *server, Str path);
// The tree of a test file may differ now.
void verdicts_touch_tree(Server *server, Str path);
// The folders or the watched selection have changed.
void verdicts_touch_all(Server *server);
// Stops showing the files that are neither open nor in a workspace folder.
void verdicts_drop_homeless(Server *server);

// A run of this server has written about a file, which it spells as `uri`. `run_id` is JSON.
void verdicts_take_written(Server *server, const EngineRun *run, Str run_id, Str path, Str uri);
// Sends at once all that such a run has changed.
void verdicts_take_end(Server *server, const EngineRun *run);

// Takes in every known change at once.
void verdicts_hurry(Server *server);
// The failed tests as a set, by the bytes of the hashes of their ids.
Map verdicts_failed_keys(const Server *server, Arena *out);

void verdicts_stop_following(Server *server);
// After the loop has ended.
void verdicts_free(Server *server);

void handle_verdicts(Request *request);
