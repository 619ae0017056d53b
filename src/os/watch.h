// Notices changes to the entries of chosen folders.
#pragma once

#include "base/str.h"

#include <uv.h>

typedef struct FolderWatch FolderWatch;

// `path` was created, changed or removed; it is the folder itself when the system names no entry.
// An empty one means that events may have been lost: anything can have changed, and no folder is
// watched any more.
FolderWatch *folder_watch_new(uv_loop_t *loop, void (*on_change)(void *context, Str path),
                              void *context);
// The loop must run once more to release it.
void folder_watch_close(FolderWatch *watch);

typedef enum {
    WATCHING_WORKS,      // also for a folder that is absent or cannot be read
    WATCHING_IS_PARTIAL, // its file system leaves out some changes, or all
    WATCHING_IS_SPENT,   // the system has no more watches to give
} Watching;

// A folder that is moved or removed stops being watched, with all below it.
Watching folder_watch_add(FolderWatch *watch, Str folder);
bool folder_watch_has(const FolderWatch *watch, Str folder);

// folders.c: whether another machine can change the folder without the system's hearing of it.
bool folder_is_remote(Str folder);
