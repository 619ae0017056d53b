// jtr's cache folder. All in it is disposable, so a failure to write there is never an error.
#pragma once

#include "os/host.h"

// Writes a private file, and its folders. A reader sees the old text or the new, never a part.
bool cache_write(Str path, Str text);
// All of a file, which then counts as recently used. Empty when it cannot be read.
Str cache_read(Arena *out, Str path);

// Removes what has not been used for a month, and then the least recently used until the rest fits
// in JTR_CACHE_MB. A new kind of file must be added to the stores in cache.c.
void cache_trim(const Host *host, Str folder);
// The same, at most once an hour.
void cache_trim_if_due(const Host *host, Str folder);
