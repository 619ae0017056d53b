// Brings the record of a test file up to date with its tree, and with what a run did not find.
#pragma once

#include "engine/verdict_store.h"
#include "tree/catalog.h"

// For Verdict.listing.
uint32_t listing_of(TestList nodes);
// Drops the tests that have left the tree. A failed one may only have another title now, so the
// whole file takes its place, unless the file has lost failed tests and gained none.
void verdicts_follow_tree(FileVerdicts *verdicts, const CatalogFile *file);
// Whether the selection of that file takes in the verdict's test; for an error, the whole file.
bool selection_has_verdict(Arena *scratch, const Selection *selection, const FileSelection *file,
                           const CatalogFile *tree, const Verdict *verdict);

typedef struct {
    const Selection *selection;
    const FileSelection *file;
    RunStamp run;
    bool is_complete;       // it was not cancelled
    bool may_skip_projects; // the user gave the framework arguments
    bool may_skip_tests;    // that, or some file of the run has an `.only`
} FileRun;

typedef struct {
    bool has_lost_failure; // the run did not find a failed test that it was asked for
    bool lacks_basis;
} Settled;

// Call it after the run's last entry. It also drops the entries that later ones have replaced.
Settled settle_file(const VerdictStore *store, FileRun run);
