// The failures of a run, shown together at its end. One that many tests share is shown once.
#pragma once

#include "cli/capture.h"
#include "run/event.h"
#include "wire/rerun.h"

typedef struct FailureGroup FailureGroup;

// Start one with {.arena, .rerun}.
typedef struct {
    Arena *arena;
    const Rerun *rerun;
    Array(FailureGroup *) groups;
    Map by_text;
} FailureReport;

// A failed test, or an error outside any test. Its strings and captures outlive the report.
typedef struct {
    Location where;
    Str id;
    Str label;
    const Capture *output;      // the test's own; may be NULL
    const Capture *file_output; // what its file printed outside any test
} FailedTest;

// `model` gives the colours and the width.
void failure_report_add(FailureReport *report, Arena *scratch, const Page *model,
                        const Event *event, FailedTest failed);
void failure_report_show(const FailureReport *report, Page *page, Arena *scratch, bool is_quiet);
