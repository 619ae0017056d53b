// Adds what a run's processes have used to the books.
#pragma once

#include "recording/book.h"
#include "recording/input_maker.h"
#include "run/usage.h"

typedef struct {
    const Plan *plan;
    int64_t started_at; // by files_now
    // Whether a title of one of these tests holds a variable's value, which must not be stored.
    bool (*shows_value)(void *context, const ProcessUsage *usage, const FileUsage *file);
    HiddenValues hidden_values;
    // Gets the inputs of each file, also if only a part of it ran.
    void (*on_inputs)(void *context, Book *book, Str path, const Recording *recording);
    void *context;
} RunToKeep;

// Whether the plan may add to the books. A run of parts of files never does.
bool plan_fills_books(const Plan *plan);
void shelf_keep(Shelf *shelf, RunToKeep run, ProcessUsage *const *usages, size_t count);
// The files that the search of this recording found, as absolute paths.
StrList search_recording_files(const Book *book, Arena *out, const Recording *recording);
