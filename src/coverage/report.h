// The reports that coverage tools write.
#pragma once

#include "base/error.h"
#include "coverage/model.h"

enum {
    REPORT_SIZE_LIMIT = 512 << 20,
    MOST_POINTS_IN_A_FILE = 1 << 20,
};

// Takes a report's files one by one, so that no reader holds more than one. The path is as the
// report spells it, and may come twice. The file is valid only during the call.
typedef struct {
    void *context;
    void (*on_file)(void *context, FileCoverage *file);
} ReportSink;

// After an error, the files that came before it have been given.
typedef Error (*ReportReader)(Arena *out, Str text, ReportSink sink);

Error istanbul_read(Arena *out, Str text, ReportSink sink);
Error lcov_read(Arena *out, Str text, ReportSink sink);

// Paths are written relative to `base`.
Str lcov_write(Arena *out, Coverage coverage, Str base);

// For readers. Adds a point in the report's own order; false past MOST_POINTS_IN_A_FILE.
bool report_add_point(Arena *out, FileCoverage *file, PointKind kind, CoveragePoint point);
// Sorts the points, keeps the highest count of each line, and gives the file to the sink.
void report_end_file(FileCoverage *file, ReportSink sink);
Error report_too_large(void);
