// Turns the names that a process reported into inputs, and adds what no injected code can see.
#pragma once

#include "impact/packages.h"
#include "recording/book.h"
#include "run/usage.h"

typedef struct {
    InputSet *set;
    Str gap; // as in Recording
} MadeInputs;

// Finds the values that must not be stored, given the names of the variables that were read.
typedef struct {
    void *context;
    StrList (*find)(void *context, Arena *out, const Project *project, StrList names);
} HiddenValues;

// Start one with the members down to `started_at`, and free its `packages.ignore`.
typedef struct {
    Arena *arena;
    Packages packages;
    HiddenValues hidden_values;
    int64_t started_at; // by files_now; what changed since may not be what the tests saw
    // Leaves out the installed packages, and what takes a walk of the project to answer.
    bool wants_own_files_only;
    Map paths; // what is known about each, for all processes
    Map links; // the first link on the way to each path
} InputMaker;

// What all files of the process rest on.
MadeInputs inputs_of_process(InputMaker *maker, Book *book, const ProcessUsage *usage);
// What one file rests on besides `shared`. That includes the inputs of `leavers`, the files of its
// process whose leftovers it may have used.
MadeInputs inputs_of_file(InputMaker *maker, Book *book, const ProcessUsage *usage,
                          const FileUsage *file, FileUsageList leavers, const InputSet *shared);
