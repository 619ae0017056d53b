// jtr's cache folder. All in it is disposable, so a failure to write there is never an error.
#pragma once

#include "os/host.h"

// JTR_CACHE_DIR, or else a folder among the user's caches; empty when there is neither.
Str cache_folder(Arena *out, const Host *host, Str cwd);
// Makes the folders on the way. A reader sees the old text or the new, never a part of one.
bool cache_write(Str path, Str text);
