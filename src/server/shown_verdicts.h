// One test file's verdicts as the client is to see them.
#pragma once

#include "server/staleness.h"
#include "tree/catalog.h"

typedef struct {
    FileVerdicts verdicts; // without the tests that have left the tree
    Str root;
    const CatalogFile *tree; // NULL if it is not known to be a test file
    FootingList footings;
    VerdictList problems; // only for the root; see engine/problems.h
} ShownVerdicts;

typedef struct {
    size_t by_status[STATUS_COUNT];
    size_t errors;
    size_t stale;
} VerdictCounts;

VerdictCounts shown_verdicts_count(const ShownVerdicts *shown);
// Only those within the watched selection.
VerdictCounts shown_verdicts_count_watched(const ShownVerdicts *shown, const RunRequest *watched);
void verdict_counts_add(VerdictCounts *sum, const VerdictCounts *more);
void verdict_counts_write(JsonWriter *json, const VerdictCounts *counts);

// A FileVerdicts of docs/protocol.md. `run_ids` holds C strings of JSON, by the bytes of a
// RunStamp.
Str shown_verdicts_json(const Server *server, Arena *out, const ShownVerdicts *shown,
                        const Table *run_ids);
