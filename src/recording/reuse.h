// What the books say about running a file, or a framework's search, once more.
#pragma once

#include "recording/book.h"
#include "run/usage.h"

typedef struct {
    Str reason; // why the file must run; empty if it has a clean pass for today's inputs
    TestOutcomeList outcomes;
    const Recording *recording; // which gave them; the book's own
} Reuse;

// The result is in `out`.
Reuse book_reuse(Book *book, Arena *out, Str test_path);
// Whether the framework's search would find what it found before, which is then in `found`.
bool book_knows_search(Book *book, Arena *out, StrList *found);
// How an input that no longer holds has changed, as in "src/a.js changed".
Str input_describe_change(Book *book, Arena *out, const Input *input);
