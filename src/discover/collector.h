// Turns a test file into its tree, by evaluating it with stand-ins for the framework's functions.
#pragma once

#include "eval/native.h"
#include "tree/tree.h"

typedef struct Pending Pending;
typedef Array(Pending *) PendingList;

typedef struct {
    Arena *out;
    Eval *eval;
    Source *source;
    Str path; // in `out`
    Assignment assignment;
    TestList tests;
    size_t node_count;
    size_t title_bytes;
    TestNode *parent;
    const Frame *parent_frame; // the calls outside this one lie outside the parent
    TestNode *flat_suite; // the last suite without a callback, where those hold what follows them
    uint32_t guess_since; // the Condition.since that only a guessed call has begun
    PendingList *suites;  // whose callbacks run when the code around them has ended
    PendingList bodies;   // of tests that may have subtests
} Collector;

// A test or suite function, with the modifiers chained onto it so far.
typedef struct {
    const Framework *framework;
    ApiRole role;
    TestMode mode;
    bool may_be_skipped;
    const ApiModifier *awaited; // the modifier that the next call gives an argument to
    const ApiModifier *table_modifier;
    ValueList table;
    bool is_tagged;
    bool is_shuffled;  // the places of its rows are not known
    Array(Range) rows; // where each row is written, if that is known
    TestNode *owner;   // for a subtest function: the test that it belongs to
} Declarer;

// api.c
EvalHooks collector_hooks(Collector *collector);
// The first parameter of a test's function.
Value context_new(Eval *eval, const Framework *framework, TestNode *owner);
// The first parameter of a suite's function: where suites run later, it is the test function.
Value suite_argument(Eval *eval, const Framework *framework);

// tables.c
void read_table(Eval *eval, Declarer *declarer, const Call *call);
// What a row gives a suite's callback.
ValueList row_arguments(Eval *eval, const Declarer *declarer, const RowTitle *row);
void classify_rows(RowTitle *row);

// declare.c
void declare(Eval *eval, const Declarer *declarer, const Call *call);
void collect(Collector *collector);

// exports.c
// Declares each function of an exported object as a test, and each object in it as a suite.
void declare_exports(Collector *collector, Value exports);

// derived.c
// Declares the tests that the assignment's syntax reader finds.
void declare_derived(Collector *collector);

// guessed_tests.c
bool declare_guessed(Eval *eval, const Call *call);

// tags.c
void tags_from_options(Collector *collector, const TestApi *api, TestNode *node, Value options);
void tags_from_pragmas(Collector *collector);

// places.c
Range range_of(Source *source, const Node *node);
// Makes a range reach to the end of a later one.
void range_extend(Range *range, Range later);
// Fills in where the call being evaluated puts a node.
void place_node(Collector *collector, TestNode *node);
