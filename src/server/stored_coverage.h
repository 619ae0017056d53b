// The stored coverage of the workspace folders, kept true for a client that has asked for it.
#pragma once

#include "server/state.h"

// A file or folder has changed, on disk or in a buffer.
void stored_coverage_touch(Server *server, Str path);
// A store, or the list of workspace folders, has changed.
void stored_coverage_reload(Server *server);
void stored_coverage_close(Server *server);
// After the loop has ended.
void stored_coverage_free(Server *server);

void handle_coverage(Request *request);
void handle_clear_coverage(Request *request);
void handle_coverage_marks(Request *request);
