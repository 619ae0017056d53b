// What the record of verdicts holds for one test file, and its form on disk: entries that each
// have a checksum, so that a run can append one without reading the others.
#pragma once

#include "run/event.h"

// When a run began, by files_now. It tells runs apart, whichever process made them.
typedef int64_t RunStamp;

// A test's latest result in one project. With an empty `id` it is an error outside any test: its
// one failure has the message, and `titles` name the suite that it befell.
typedef struct {
    RunStamp run;
    uint64_t text; // the file_digest of the test file as it ran; 0 if that is not known
    Str id;
    StrList titles;
    Str project;
    TestStatus status;
    uint32_t line;
    // The sum of the hashes of the ids of the file's listed tests, which tells a deletion from a
    // change of title. It is 0 if this test was not among them.
    uint32_t listing;
    double duration_ms;
    bool is_flaky;
    bool is_masked;   // a title held a variable's value, so the id names no real test
    bool is_shut_out; // an `.only` or a filter may have skipped it, so a failure stays
    bool is_adopted;  // see engine/adoption.h
    FailureList failures;
    TestAttachmentList attachments; // of a failure
    Str output;                     // likewise
    RunStamp spared_by; // the last run that reported the test and left this verdict; not stored
} Verdict;

typedef Array(Verdict) VerdictList;

typedef enum {
    BASIS_IMPORTS, // by the import graph
    BASIS_PART,    // by a recording that has a gap
    BASIS_RECORDED,
} BasisKind;

// What one run's verdicts for the file rest on. A run may have several.
typedef struct {
    RunStamp run;
    BasisKind kind;
    bool is_awaited; // its run may still give the first verdict
    Str inputs;      // packed; see engine/verdict_inputs.h
} Basis;

typedef struct {
    Str path; // absolute; empty if nothing could be read
    VerdictList tests;
    VerdictList errors;
    Array(Basis) bases;
    RunStamp whole_failed; // not 0 while `--failed` must run all of the file
} FileVerdicts;

// A result or an error, which borrows the verdict.
Event verdict_as_event(Str path, const Verdict *verdict);

void verdict_file_add_path(StrBuf *entries, Str path);
// A cancelled verdict only spares the earlier one.
void verdict_file_add_verdict(StrBuf *entries, const Verdict *verdict);
void verdict_file_add_basis(StrBuf *entries, const Basis *basis);
Str verdict_file_pack(Arena *out, const FileVerdicts *file);
// Applies the entries in their order, and skips damaged ones. The result borrows them.
FileVerdicts verdict_file_unpack(Arena *out, Str entries);
