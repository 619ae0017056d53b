// Decides which test a report is about, inside one file of one project: by title path, then by
// location, then by order. A test that is not in the tree gets an id of its own.
#pragma once

#include "plan/selection.h"

typedef struct {
    Str key; // the reporter's own name for the test; may be empty
    StrList titles;
    uint32_t line; // of its declaration in the test file, or 0
    int64_t twin;  // its place among the declared tests with these titles, or -1
} ReportedTest;

typedef struct {
    const TestNode *node; // NULL if it is not in the tree
    Str id;
    StrList titles;
    uint32_t line;
    bool is_picked;
    bool has_started;
    uint64_t started_ns; // by uv_hrtime
    bool has_result;
} MatchedTest;

typedef Array(MatchedTest *) MatchedList;

typedef struct Matcher Matcher;

// It lives in `arena`, and copies what it keeps of a report.
Matcher *matcher_new(Arena *arena, const Selection *selection, const FileSelection *file);
MatchedTest *matcher_identify(Matcher *matcher, ReportedTest reported);
// NULL if no report had this key.
MatchedTest *matcher_find(const Matcher *matcher, Str key);

// Every test that was identified, in order.
MatchedList matcher_seen(const Matcher *matcher);
// The picked tests of the tree that no report accounts for.
TestList matcher_unseen(Matcher *matcher);
// Whether a picked test was seen for `file->branches.items[index]`, an id that is not in the tree.
bool matcher_found_id(const Matcher *matcher, size_t index);
// Whether the test has to run because a subtest of it is picked.
bool matcher_is_parent_of_pick(Matcher *matcher, const MatchedTest *test);
