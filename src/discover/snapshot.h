// The listings that a walk has read, as a Host. Resolving imports asks about many paths, most of
// them absent, and a listing answers without a system call. All else goes to the Host below.
#pragma once

#include "os/host.h"

typedef struct Snapshot Snapshot;

Snapshot *snapshot_new(const Host *below, size_t worker_count);
void snapshot_delete(Snapshot *snapshot);
// Before a walk of the whole workspace: takes unchanged listings from the cache, and saves them
// when the snapshot is deleted.
void snapshot_use_cache(Snapshot *snapshot, Str cache_folder, Str root);
// Reads a folder and keeps the listing. `folder` is a real path. Workers may call this at once.
FolderResult snapshot_list(Snapshot *snapshot, size_t worker, Str folder);
size_t snapshot_worker_count(const Snapshot *snapshot);
// For any thread, but only after the last listing.
const Host *snapshot_host(const Snapshot *snapshot);
