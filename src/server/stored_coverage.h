// The stored coverage of the workspace folders, kept true once a client needs it.
#pragma once

#include "coverage/state.h"
#include "server/state.h"

typedef struct {
    CoverageStore store;
    int64_t revision;
    CoverageState state;
    Array(StoredCalls) calls; // only after stored_coverage_answer_with_calls
} LoadedStore;

typedef Array(LoadedStore) LoadedStoreList;

typedef Str CoverageAnswer(const Server *server, Arena *arena, Str uri);

// Defers the request until the stores are loaded with their calls, and know of every change.
void stored_coverage_answer_with_calls(Request *request, CoverageAnswer *answer, Str uri);
// For a CoverageAnswer.
LoadedStoreList stored_coverage_stores(const Server *server);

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
