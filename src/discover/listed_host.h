// The listings that a walk has read, as a Host. Resolving imports asks about many paths, most of
// them absent, and a listing answers without a system call. All else goes to the Host below.
#pragma once

#include "os/host.h"

typedef struct ListedHost ListedHost;

ListedHost *listed_host_new(const Host *below, size_t worker_count);
void listed_host_delete(ListedHost *listed);
// Before a walk of the whole workspace: takes unchanged listings from the cache, and saves them
// when the ListedHost is deleted.
void listed_host_use_cache(ListedHost *listed, Str cache_folder, Str root);
// Reads a folder and keeps the listing. `folder` is a real path. Workers may call this at once.
FolderResult listed_host_list(ListedHost *listed, size_t worker, Str folder);
size_t listed_host_worker_count(const ListedHost *listed);
// For any thread, but only after the last listing.
const Host *listed_host_get(const ListedHost *listed);
