// The folder listings of the latest walk of a whole workspace, in one file of the cache folder.
// A folder's stamp costs a quarter of what listing it does.
#pragma once

#include "os/host.h"

typedef struct ListingCache ListingCache;

// NULL if the root's file system is not known to stamp folders well. `host` must show the real
// disk.
ListingCache *listing_cache_open(const Host *host, Str cache_folder, Str root);
// From any thread. The result may borrow from the cache, and `out` must last until it is closed.
FolderResult listing_cache_read(ListingCache *cache, Arena *out, Str folder);
// Saves the listings that were asked for, if any of them is new.
void listing_cache_close(ListingCache *cache);
