// The verdicts of one file in one project. Each picked test gets exactly one.
#pragma once

#include "run/matcher.h"
#include "run/tally.h"

typedef struct Verdicts Verdicts;

Verdicts *verdicts_new(Tally *tally, const Selection *selection, const FileSelection *file,
                       Str project);

typedef struct {
    TestStatus status;
    double duration_ms;
    bool is_flaky;
    bool is_from_subtests; // it failed only because they did
    bool is_serial;
    FailureList failures;
    TestAttachmentList attachments;
} Outcome;

void verdicts_start(Verdicts *verdicts, ReportedTest reported);
// Returns the test that it was about, which lasts as long as the verdicts.
const MatchedTest *verdicts_result(Verdicts *verdicts, ReportedTest reported, Outcome outcome);
// The test is no part of this project's run, and gets no result.
void verdicts_omit(Verdicts *verdicts, ReportedTest reported);
void verdicts_declare(Verdicts *verdicts, ReportedTest reported, bool is_suite);
// The listed tests get no results unless they are reported: this project does not run them.
void verdicts_forget_listing(Verdicts *verdicts);
// A module that several of these files import is listed in each, but declares its tests only once.
void verdicts_share_modules(Verdicts *verdicts, FileSelectionList files);
// `key` is empty for output that belongs to no one test.
void verdicts_output(Verdicts *verdicts, Str key, Str text);
// An error outside any test. It is the cause for the tests inside `scope` that are never reported.
void verdicts_error(Verdicts *verdicts, StrList scope, Failure failure);
// The tests inside a skipped or todo suite need not be reported one by one.
void verdicts_skip_suite(Verdicts *verdicts, StrList titles, TestStatus status);

// Whether any test failed, picked or not, or there was an error.
// The framework has a name filter of its own, so a skip may say nothing about the test.
void verdicts_note_filter(Verdicts *verdicts);
// Fails the running tests that began before that time. Returns the quoted name of one, or nothing.
Str verdicts_time_out(Verdicts *verdicts, uint64_t started_before_ns, Str message);
// Frees it without settling a test, for a file that will run again.
void verdicts_abandon(Verdicts *verdicts);
bool verdicts_have_failure(const Verdicts *verdicts);
bool verdicts_have_error(const Verdicts *verdicts);

typedef enum { ENDING_NORMAL, ENDING_BROKEN, ENDING_CANCELLED } Ending;

// Settles the tests that have no result, and frees the verdicts. `cause` is used where no error
// gave one. Unless the ending is normal, `found_ids` is set for each branch; otherwise for each
// that was seen.
void verdicts_close(Verdicts *verdicts, Ending ending, Str cause, bool *found_ids);
