// Tells the indexes of changed files, and settles whether the client watches the disk.
#pragma once

#include "server/lsp.h"

void changes_in_buffer(Server *server, Arena *scratch, Str path);
void changes_on_disk(Server *server, Arena *scratch, Str uri);

void changes_ask_client_to_watch(Server *server);
void changes_take_refusal_to_watch(Server *server, Arena *scratch);
// The system has no more watches to give.
void changes_watches_exhausted(Server *server);

void handle_did_change_watched_files(Request *request);
