// The tests of one file.
#pragma once

#include "framework/api.h"
#include "project/workspace.h"

typedef enum { KIND_TEST, KIND_SUITE } TestKind;

// Lines and columns count from 1, and the end is exclusive. The zero value is "none".
typedef struct {
    uint32_t line;
    uint32_t column; // in bytes
    uint32_t end_line;
    uint32_t end_column;
    uint32_t utf16_column; // the start's column as JavaScript and editors count it
    uint32_t utf16_end_column;
} Range;

typedef struct TestNode TestNode;
typedef Array(TestNode *) TestList;

// A new field must be packed too, in packing.c.
struct TestNode {
    TestKind kind;
    TestMode mode; // its own, or the skip or todo of a suite around it
    Str id;
    Str title;
    // For a dynamic node, the known pieces of the title: any text may stand between two of them.
    StrList title_pieces;
    StrList tags;        // beside those in its title; an empty one is not known
    bool is_dynamic;     // the title or the rows are unknown until a run
    bool is_conditional; // it, or a node around it, may not be declared at all
    bool is_observed;    // only a run has shown it; see TestFile.with_observed
    bool has_instances;  // it is dynamic, and observed nodes beside it show what it became
    bool is_row;         // made by a table; the rows of one table share their `range`
    // The declaring call; or, when that is in another module, the call in this file that led to it.
    Range range;
    Range row;               // its row, when the table is written inside the call
    Range caller;            // the outermost call of a helper that led to it, inside its parent
    Location declared;       // where the declaring call really starts, in whichever file
    uint32_t arguments_line; // the line of that call's `(`, which some frameworks report instead
    TestNode *parent;
    TestList children; // in the order of declaration; those of a test are subtests
};

typedef struct TestFile TestFile;
struct TestFile {
    Str path; // real and absolute
    const Project *project;
    TestList tests;
    ErrorList problems; // what could not be read or evaluated
    Str packed;         // in place of the two above; only after index_leave_packed
    bool is_observed;   // only a run has shown that it is a test file
    // A copy that also has the tests that runs have found, or NULL. Runs rest on the prediction
    // alone, so that no verdict depends on the cache.
    const TestFile *with_observed;
};

typedef Array(const TestFile *) TestFileList;

// The file as it is shown: with its observed tests.
const TestFile *test_file_shown(const TestFile *file);
// Why the file cannot be opened, if it cannot.
Error test_file_obstacle(const TestFile *file);

// The titles from the outermost suite down to the node.
StrList test_titles(Arena *out, const TestNode *node);
// Whether a title that a framework reported can be this node's.
bool test_title_fits(const TestNode *node, Str title);
// 1 at the top of a file, and 0 for NULL.
size_t node_depth(const TestNode *node);
// At any depth.
bool tests_have_only(TestList nodes);
