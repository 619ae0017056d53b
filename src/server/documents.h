// The documents that the client has open. Their texts cover their files in the overlay.
#pragma once

#include "server/state.h"
#include "tree/tree.h"

typedef struct {
    Arena arena;
    Str uri;
    Str path; // real
    Arena text_arena;
    Str text;
    double version; // the client's
    bool has_version;
    bool is_in_overlay; // one file can be open under several names
} OpenDocument;

// The one whose text stands for a real path; NULL if the file is not open.
const OpenDocument *documents_find(const Server *server, Str path);
// The tests of the file as the client sees it; NULL if it is not a test file.
const TestFile *documents_tests(Server *server, Arena *scratch, Str uri);
// The `textDocument.uri` of a request.
Str param_document(Request *request);
void documents_free(Server *server);

void handle_did_open(Request *request);
void handle_did_change(Request *request);
void handle_did_save(Request *request);
void handle_did_close(Request *request);
