// Test ids. One holds all that is needed to find its test again, also one first seen in a run.
#pragma once

#include "tree/tree.h"

typedef struct {
    Str file; // relative to the workspace's root
    StrList titles;
    TestKind kind;
    uint32_t twin; // from 0, among the file's nodes of this kind with the same titles
} TestId;

Str test_id_format(Arena *out, TestId id);
// False if the text is not an id.
bool test_id_parse(Arena *out, Str text, TestId *id);
// Gives every node of a file its id; twins are counted in the order of the tree.
void test_id_assign(Arena *out, Str file, TestList tests);
