// Coverage as short text, for unit tests.
#pragma once

#include "coverage/report.h"

typedef struct {
    Coverage coverage;
    Error error;
} ReadReport;

ReadReport report_from_text(Arena *out, ReportReader read, Str text);
// One file from the lines of an LCOV record, with spaces between them.
FileCoverage file_from_lcov(Arena *out, TextVersion version, const char *record);
// "lines | branches | functions", with each point as line:hits.
Str describe_points(Arena *out, const FileCoverage *file);
