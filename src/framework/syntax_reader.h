// For files that call no test function: a tool derives their tests from how they are written.
#pragma once

#include "framework/api.h"
#include "syntax/document.h"

typedef struct DerivedTest DerivedTest;
typedef Array(DerivedTest) DerivedList;

struct DerivedTest {
    Str title;
    const Node *node; // where it is written
    TestMode mode;
    DerivedList children; // one that has any is a suite
};

// An adapter may put this at the start of a struct with its settings.
typedef struct SyntaxReader SyntaxReader;
struct SyntaxReader {
    DerivedList (*read)(Arena *out, const SyntaxReader *reader, Document *document);
    uint64_t digest; // of those settings, and never 0
};
