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

typedef struct RunReports RunReports;

// A file that changes from now on is of no known version. The store is copied.
RunReports *run_reports_new(const CoverageStore *store);
void run_reports_delete(RunReports *reports);

void run_reports_add(RunReports *reports, const ReportFile *report);
// After all reports: the files that a test file depends on, whether they were measured or not.
void run_reports_add_needs(RunReports *reports, Str test_path, StrList paths);
// Likewise, the paths that its tests looked at while they ran. Only its calls rest on those.
void run_reports_add_inputs(RunReports *reports, Str test_path, StrList paths);
// Replaces the contributions and the calls of the test files that have reports. Those in `partial`
// only add to their stored calls. `calls` holds a CallLog by test path, and the logs are changed.
void run_reports_save(RunReports *reports, const Map *partial, const Map *calls);
// Call it once. It and the problems live as long as the reports.
Coverage run_reports_sum(RunReports *reports);
ErrorList run_reports_problems(const RunReports *reports);
