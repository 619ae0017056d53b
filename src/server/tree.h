// The tree of all workspace folders, as the client is told it.
#pragma once

#include "server/state.h"

// The file may have come, gone or changed.
void tree_touch(Server *server, Str path);
// Shows progress until the indexes have settled.
void tree_show_scan(Server *server);
// Sends what differs, as far as the client keeps up, and answers those who waited for the scan.
void tree_flush(Server *server, Arena *scratch);

// Writes the result of a request that has waited. It gets a copy of `argument`.
typedef void (*ScanAnswer)(Server *server, JsonWriter *result, Arena *scratch, Str argument);
// Defers the request until the indexes have settled and their files have been sent.
void tree_await_scan(Request *request, ScanAnswer answer, Str argument);
// Sorted by path.
TestFileList tree_files(const Server *server, Arena *out);

void handle_tree(Request *request);
void handle_file(Request *request);
void handle_tests_at(Request *request);
