// The paths that a run's verdicts rest on, each with a digest of what it held then. A verdict is
// stale while one of them holds something else.
#pragma once

#include "engine/search.h"
#include "engine/verdict_store.h"
#include "recording/book.h"

typedef struct {
    Ask ask;
    Str path; // absolute
    uint64_t answer;
} VerdictInput;

typedef Array(VerdictInput) VerdictInputList;

// Appends an entry for each file, with what the import graph says that it needs. A path that has
// changed after `trusted_until` gets an answer that never holds.
void verdict_inputs_trace(const VerdictStore *store, const Search *search, TestFileList files,
                          RunStamp run, int64_t trusted_until);
// The packed inputs of a script that is a test: its manifest, the files that its line names, and
// the modules that those import.
Str verdict_inputs_of_script(Arena *out, const VerdictStore *store, Str manifest, Str line,
                             RunStamp run);
// The packed inputs of a test file's recording.
Str verdict_inputs_of_recording(Arena *out, Book *book, Str path, const Recording *recording);
VerdictInputList verdict_inputs_unpack(Arena *out, Str packed);
// All that a verdict rests on. Without a basis, that is its own file.
VerdictInputList verdict_inputs_of(Arena *out, const FileVerdicts *file, const Verdict *verdict);
// Some answers depend on the root. Those that still hold are given anew for the other record.
Str verdict_inputs_move(Arena *out, Str packed, const VerdictStore *from, const VerdictStore *to);

// Whether the basis counts for its run. A whole recording takes the place of the import graph.
bool basis_counts(const FileVerdicts *file, const Basis *basis);
