// The open end of a run of folders: the frameworks search for themselves, and what they find runs.
#pragma once

#include "plan/selection.h"

// A project whose framework searches.
typedef struct {
    const Project *project;
    // The folder of the "test" script that starts it, or empty. Two projects of one script both
    // run a file that both find.
    Str script;
    bool is_required; // `npm test` in a picked folder starts it, so its failure always counts
    bool is_whole;    // nothing narrows its run
    StrList left_out; // see RunnerRequest.left_out
} Searcher;

struct FileSearch {
    StrList folders;
    Array(Searcher) searchers;
    void *context;
    // Asks for a file that a framework has found and that its process was not given. Returns NULL
    // unless that process is to run it. The result lives as long as the selection.
    const FileSelection *(*claim)(void *context, const Searcher *searcher, Str path);
};

// NULL if the project does not search, or `search` is NULL.
const Searcher *file_search_of(const FileSearch *search, const Project *project);
bool file_search_covers(const FileSearch *search, Str path);
