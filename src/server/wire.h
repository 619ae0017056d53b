// Places in LSP's terms, for the JSON that the front ends share.
#pragma once

#include "server/state.h"
#include "wire/events.h"

typedef struct {
    const Server *server; // NULL in another process; see event_relay.c
    const Map *uris; // from real paths to Str, where the client spelled them its own way; or NULL
} Spelling;

Str spelling_uri(const Spelling *spelling, Arena *out, Str path);
// Borrows the spelling.
Wire lsp_wire(JsonWriter *json, Arena *scratch, const Spelling *spelling);

void write_range(JsonWriter *json, const char *key, TextPosition start, TextPosition end);
TextPosition range_start(Range range, Encoding encoding);
void write_tree_range(JsonWriter *json, const char *key, Range range, Encoding encoding);
// The `uri` and `range` of a place that a run reported.
void write_run_location(const Wire *wire, Location where);
// A TestFile of docs/protocol.md.
void write_test_file(const Server *server, JsonWriter *json, Arena *scratch, const TestFile *file,
                     Str uri);
