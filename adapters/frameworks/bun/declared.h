// What one file has declared, by the signals of reporters/bun/declarations.cjs, and which of its
// tests a line of Bun's report is about.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "frameworks/bun/verdict.h"

typedef enum { BODY_UNSEEN, BODY_STARTED, BODY_SUCCEEDED, BODY_FAILED } BodyState;

typedef struct Declared Declared;
struct Declared {
    size_t key;
    StrList titles;
    Str name; // as Bun prints it
    uint32_t line;
    int64_t twin; // -1 if it is not known
    bool is_suite;
    bool is_predicted; // Bun makes a title in its name from a row of a table
    bool is_idle;      // it is marked so that it does not run
    bool is_unpicked;  // it is skipped, or stands in for the sake of snapshots
    BodyState body;
    VerdictKind verdict;
};

typedef Array(Declared *) DeclaredList;

// The zero value is empty.
typedef struct {
    Arena arena;
    DeclaredList all; // by key
    Map by_name;      // of Namesakes
    Map by_start;     // of Namesakes, under the first lines of names that have more
} Declarations;

void declarations_add(Declarations *declarations, const Json *list);
// For a test that Bun reports though no signal has declared it. It is not among `all`.
Declared *declarations_guess(Declarations *declarations, Str name);
// NULL if no test has that key.
Declared *declarations_at(const Declarations *declarations, Str key);
// The titles of the suite that Bun prints with this name; none if there is no such suite.
StrList declarations_suite(const Declarations *declarations, Str name);

typedef struct {
    Declared *test; // NULL if no test without a verdict has the name
    bool goes_on;   // instead, the name has further lines
} NameMatch;

NameMatch declarations_match(Declarations *declarations, Verdict verdict);
// The test that the verdict names, if it has none yet and no other can be meant. Otherwise NULL.
const Declared *declarations_sole(const Declarations *declarations, Verdict verdict);

// The keys by which a frame names a test.
void declared_write(JsonWriter *json, const Declared *test);
