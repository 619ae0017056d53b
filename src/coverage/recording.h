// The reports of one run: their sum, and what they give to the store. For one thread at a time.
#pragma once

#include "coverage/merge.h"
#include "coverage/report.h"
#include "coverage/store.h"

typedef struct {
    ReportReader read;
    Str file;
    Str base; // that its relative paths start from
    ToolId tool;
    Str test_path;  // empty for a report on several test files together
    StrList summed; // those files: in the sum, it takes the place of their own reports
} ReportFile;

typedef struct Recording Recording;

// A file that changes from now on is of no known version. The store is copied.
Recording *recording_new(const CoverageStore *store);
void recording_delete(Recording *recording);

void recording_add(Recording *recording, const ReportFile *report);
// After all reports: the files that a test file depends on, whether they were measured or not.
void recording_add_needs(Recording *recording, Str test_path, StrList paths);
// Replaces the contributions of the test files that have reports, but not of those in `partial`.
void recording_save(Recording *recording, const Map *partial, const Map *failed);
// Call it once. It and the problems live as long as the recording.
Coverage recording_sum(Recording *recording);
ErrorList recording_problems(const Recording *recording);
