// Tests named by their titles, in the terms that frameworks' own filter flags understand.
#pragma once

#include "base/str.h"

// One title: known pieces, with any text between two of them.
typedef struct {
    StrList pieces;
} TitlePattern;

// From the outermost suite down.
typedef Array(TitlePattern) TitlePath;

typedef struct {
    TitlePath titles;
    bool is_suite;
    size_t test_depth;       // how many of the titles lead to the outermost test; 0 for a suite
    bool has_twin;           // a node that was not picked has the same titles
    uint32_t line;           // of the declaring call; 0 when it is not known
    uint32_t arguments_line; // of that call's `(`
} NamedTest;

// Either `tests` or `pattern`. The zero value lets every test through.
typedef struct {
    Array(NamedTest) tests;
    Str pattern; // the user's JavaScript regex
    bool ignores_case;
} NameFilter;

bool title_pattern_fits(TitlePattern pattern, Str title);
// Whether the titles start with the whole path.
bool title_path_leads_to(TitlePath path, StrList titles);
// Adds a regex, without anchors, for one title.
void title_pattern_add_regex(StrBuf *regex, TitlePattern pattern);

// A regex for full names, whose titles are joined by `separator`; empty when there is no filter.
// A subtest stands for the outermost test around it.
Str name_filter_regex(Arena *out, NameFilter filter, Str separator);
bool name_filter_has_twins(NameFilter filter);
