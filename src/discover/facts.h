// What cached trees rest on: questions that were put to the Host, each with a digest of its answer.
// A fact holds as long as the same question gets the same answer.
#pragma once

#include "discover/packing.h"
#include "eval/eval.h"

// The facts of an earlier scan and of this one, by number. Safe to use from several threads.
typedef struct FactBook FactBook;
typedef Array(uint32_t) FactList;

// `host` must show the real disk, because stamps stand in for reading files.
FactBook *fact_book_new(const Host *host);
void fact_book_delete(FactBook *book);
// To be called at most once, before all else. The book borrows the text.
void fact_book_unpack(FactBook *book, Unpacker *in);

// For an unpacked fact. It is checked when first asked about, and never again. This empties
// `scratch`.
bool fact_holds(FactBook *book, Arena *scratch, uint32_t fact);
// The paths and variable names that some facts are about. The facts must hold.
StrList fact_subjects(const FactBook *book, Arena *out, FactList facts);
// Whether a check found a file unchanged under a new stamp, which is worth saving.
bool fact_book_has_new_stamps(const FactBook *book);

// Saving, for one thread alone: marks a fact as still needed, and gives its number in the next
// book.
uint32_t fact_keep(FactBook *book, uint32_t fact);
void fact_book_pack_kept(const FactBook *book, StrBuf *out);

// A Host for one thread that adds to a book all that it is asked.
typedef struct {
    Host host;
    FactBook *book;
    Arena arena;
    FactList asked; // since the latest fact_recorder_take
} FactRecorder;

FactRecorder fact_recorder_new(FactBook *book);
void fact_recorder_free(FactRecorder *recorder);
// The facts asked since the last call, and all that any recorder has learned about `inputs`, whose
// answers may have come from memory. Each is there once.
FactList fact_recorder_take(FactRecorder *recorder, Arena *out, Dependencies inputs);
