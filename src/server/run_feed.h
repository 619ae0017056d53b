// A run's events on their way to the client, in batches: as `jtr/runEvents`, or as a log.
#pragma once

#include "plan/selection.h"
#include "server/wire.h"
#include "tree/catalog.h"

// Start one with {.server, .spelling, .run_id}. It must not move afterwards.
typedef struct {
    Server *server;
    Spelling spelling;
    Str run_id; // as JSON; empty for a log
    Arena arena;
    StrBuf batch;
} RunFeed;

// A RunEvent of docs/protocol.md; empty for an event that the protocol lacks.
Str run_event_json(Arena *scratch, const Spelling *spelling, const Event *event, Catalog *catalog);
// `catalog` may be NULL for an event that concerns no test.
void run_feed_add(RunFeed *feed, Arena *scratch, const Event *event, Catalog *catalog);
// An event that only a client with `jtr/runEvents` gets.
void run_feed_add_json(RunFeed *feed, Str event);
// As an event, or as the answer to `jtr/run`.
Str run_feed_json(const RunFeed *feed, Arena *out, const Event *event);
// Also releases the feed's memory.
void run_feed_flush(RunFeed *feed);

// The member that says where a test that is not in the tree belongs.
void write_unlisted(JsonWriter *json, Arena *scratch, const TestFile *file, const Event *event);

// "1 failed, 2 passed".
Str totals_summary(Arena *out, const RunTotals *totals);
