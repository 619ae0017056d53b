// Finds the files that could be tests.
#pragma once

#include "discover/listed_host.h"
#include "project/workspace.h"

typedef struct {
    StrList subfolders; // those that a walk enters
    StrList candidates; // files that could be tests
    Error error;
} FolderFinds;

// One step of a walk.
FolderFinds index_list_folder(Arena *out, const Host *host, Workspace *workspace, Str folder);

typedef struct {
    StrList candidates;
    ErrorList problems; // folders that could not be read
} WalkResult;

// On all cores. The order of the results depends on nothing but the folders' contents.
WalkResult walk_folders(Arena *out, ListedHost *listed, Workspace *workspace, StrList folders);
