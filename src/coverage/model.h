// Lines, branches and functions with their counts, whatever tool measured them.
#pragma once

#include "base/str.h"

typedef enum { POINT_LINE, POINT_BRANCH, POINT_FUNCTION, POINT_KIND_COUNT } PointKind;

// Something that can run. Line, column and arm together identify it among those of its kind.
typedef struct {
    uint32_t line;   // from 1; 0 where a report only says how many there are
    uint32_t column; // 0 in a format without columns
    uint32_t arm;    // numbers the points that share a line and column
    uint32_t hits;   // stops at UINT32_MAX
    Str name;        // of a function, if it has one
} CoveragePoint;

typedef Array(CoveragePoint) PointList;

// Identifies a text. The kind of line ends plays no part.
typedef uint64_t TextVersion;
// This version means that the file changed while it was measured, or could not be read.
enum { VERSION_UNKNOWN = 0 };

TextVersion text_version(Str text);
// Whether a comment may keep some of the text's code from being measured.
bool text_hides_code(Str text);

typedef struct {
    Str path; // real and absolute
    TextVersion version;
    bool is_stale; // the file, or something that its counts depend on, has changed since
    PointList points[POINT_KIND_COUNT]; // each sorted, with no two alike
} FileCoverage;

// Sorted by path, one for each.
typedef Array(FileCoverage) Coverage;

typedef struct {
    size_t covered;
    size_t total;
} Share;

typedef struct {
    Share of[POINT_KIND_COUNT];
} CoverageTotals;

CoverageTotals file_coverage_totals(const FileCoverage *file);
CoverageTotals coverage_totals(Coverage coverage);
// Cut to two decimals, never rounded up; 100 when there is nothing to cover.
double share_percent(Share share);
// NULL when absent.
const FileCoverage *coverage_find(Coverage coverage, Str path);

int point_compare(const CoveragePoint *a, const CoveragePoint *b);
uint32_t hits_add(uint32_t a, uint32_t b);
