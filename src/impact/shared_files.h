// Where one process loads all the files that a config matches, some of them set up the others.
#pragma once

#include "impact/bonds.h"

typedef struct {
    StrList set_ups; // the files that declare no test, or have hooks for all tests
    BondList bonds;
} SharedFiles;

// Empty where files share no process.
SharedFiles shared_files_of(Arena *out, const Host *host, Workspace *workspace, Str cache_folder,
                            const Project *project);
