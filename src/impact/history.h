// What version control knows of a change, besides its paths.
#pragma once

#include "base/map.h"

// Gives a StrBuf by path, with the text before the change, for those of the files that had one.
typedef struct {
    Map (*read)(void *context, Arena *out, StrList paths);
    void *context;
} History;

// The files and folders that git ignores. A file has changed if it was written from `since` on.
typedef struct {
    StrList paths;
    int64_t since; // as FileFacts has times
} IgnoredPaths;
