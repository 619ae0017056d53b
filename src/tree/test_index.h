// A file's tree laid flat, with its nodes indexed by their titles.
#pragma once

#include "base/map.h"
#include "framework/name_filter.h"
#include "tree/tree.h"

typedef struct {
    TestList nodes; // each parent before its children
    Map twins;      // from test_index_key to a TestList, in the order of the tree
} TestIndex;

TestList test_file_nodes(Arena *out, const TestFile *file);
TestIndex test_index_new(Arena *out, const TestFile *file);
Str test_index_key(Arena *out, TestKind kind, StrList titles);
// The nodes, dynamic ones too, whose kind and titles give this key.
TestList test_index_twins(const TestIndex *index, Str key);

// The innermost tests, rows, suites or helper calls around a line. Observed nodes count only
// where they are narrower than all that was predicted.
TestList tests_at_line(Arena *out, const TestFile *file, uint32_t line);

// Whether an observed node of the file has this id.
bool test_is_observed(const TestFile *file, Str id);

// Whether its title, or one on the way to it, is unknown until a run.
bool node_has_wildcard(const TestNode *node);
// Whether a run may well not declare it.
bool node_is_uncertain(const TestNode *node);
bool node_is_subtest(const TestNode *node);
bool node_spans_line(const TestNode *node, uint32_t line);
TitlePath node_title_path(Arena *out, const TestNode *node);
