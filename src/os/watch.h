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
// False only when the system has no more watches to give. A folder that is moved or removed stops
// being watched, with all below it.
bool folder_watch_add(FolderWatch *watch, Str folder);
bool folder_watch_has(const FolderWatch *watch, Str folder);
