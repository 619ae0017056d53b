// The recordings that were made with one command. A book's name and contents hold no path of the
// workspace, so every copy of a project reads the same one.
#pragma once

#include "project/workspace.h"
#include "recording/present.h"

typedef struct Input Input;

typedef struct {
    Ask ask;
    Str subject; // a path inside the workspace is relative to its root
    StampedText known;
    uint64_t answer; // as it is now, if `is_answered`
    bool is_answered;
    Input *inputs;
    uint32_t saved_as; // from 1
} Question;

// An answer that a question had when a test ran.
struct Input {
    Question *question;
    uint64_t answer;
    Input *next; // about the same question
    uint32_t saved_as;
    uint32_t mark; // for the one who makes a set
};

typedef struct {
    Array(Input *) inputs;
    bool is_checked;
    const Input *broken; // the first that no longer holds
    uint32_t saved_as;
} InputSet;

typedef struct {
    InputSet *sets[2]; // the file's own, and those that all files of its process shared
    Str gap;           // why some inputs are unknown, as a sentence's clause; empty if none is
    Str flaw;          // likewise, why its results may not be reused
    bool has_failed;
    Str results;    // packed; see recording/results.h
    uint64_t place; // a hash of the root where it was made
    uint64_t day;   // since 1970
} Recording;

typedef Array(Recording *) RecordingList;

typedef struct {
    Present *present;
    const Project *project;
    const Launch *launch; // the project's
    Arena *arena;
    StrList extra_args;
    Str path;
    Map questions; // by ask_key
    Map files;     // a RecordingList, latest first, by the test file's path from the root
    uint32_t marks;
    bool has_changed;
} Book;

// The name under which a book keeps the framework's search for files.
#define SEARCH_NAME S(".")

// The books of one workspace.
typedef struct {
    Present present;
    StrList extra_args; // the user's, for the framework
    Map books;          // by project
    Map by_path;
} Shelf;

Shelf shelf_new(const System *system, Workspace *workspace, StrList extra_args);
// A missing or damaged book is an empty one.
Book *shelf_book(Shelf *shelf, const Project *project);
// Writes the books that have changed.
void shelf_save(Shelf *shelf);
void shelf_free(Shelf *shelf);

// In these three, paths are absolute.
RecordingList *book_recordings(Book *book, Str test_path);
// NULL if the book has never asked it.
Question *book_find(const Book *book, Arena *scratch, Ask ask, Str subject);
// The question with its present answer.
Input *book_input(Book *book, Arena *scratch, Ask ask, Str subject);

// Absolute, if it is a path.
Str question_subject(const Book *book, Arena *out, const Question *question);
bool input_holds_now(Book *book, const Input *input);
// The first input that no longer holds; NULL if the recording is current.
const Input *recording_broken_input(Book *book, const Recording *recording);
