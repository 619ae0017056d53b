// The test files of one folder, kept true while files and buffers change. It belongs to one loop.
#pragma once

#include "os/pool.h"
#include "tree/tree.h"

typedef struct LiveIndex LiveIndex;

// These must not call the index.
typedef struct {
    void *context;
    // The file's tree may differ now. `is_edit` if that is from its own buffer.
    void (*on_file)(void *context, Str path, bool is_edit);
    void (*on_settled)(void *context);
    void (*on_warning)(void *context, Error warning); // repeated by each scan
    void (*on_watches_exhausted)(void *context);
    void (*on_disk_change)(void *context, Str path); // of any file or folder; may be NULL
} LiveObserver;

typedef struct {
    uv_loop_t *loop;
    WorkPool *pool;
    const Host *disk;    // for folders and configs
    const Host *buffers; // for test files and what they import
    Str folder;          // real
    Str cache_folder;    // with the observations, and trees for the first scan; empty for none
    bool has_buffers;    // that the index will not hear of, so it cannot use those trees
    bool walks;          // otherwise it knows only the files that are open
    bool watches;        // otherwise it relies on live_index_changed
    LiveObserver observer;
} LiveOptions;

// Nothing is scanned before live_index_configure.
LiveIndex *live_index_new(const LiveOptions *options);
// The observer is not called again. The hosts must last until the pool has ended.
void live_index_close(LiveIndex *index);
// `settings` is as for workspace_override, and the walk leaves out the `foreign` folders.
void live_index_configure(LiveIndex *index, Str settings, StrList foreign);
// Reads everything again.
void live_index_refresh(LiveIndex *index);
// Starts watching in an index that was made without `watches`.
void live_index_start_watching(LiveIndex *index);
// Scans again if a run, in any process, has changed the store of observations.
void live_index_follow_observations(LiveIndex *index);
// Takes in the known changes without delay. The index is not settled until that is done.
void live_index_hurry(LiveIndex *index);

void live_index_set_open(LiveIndex *index, Str path, bool is_open);
void live_index_edited(LiveIndex *index, Str path);  // in `buffers`
void live_index_changed(LiveIndex *index, Str path); // a file or folder on disk

// Trees are valid until the next live_index_read or turn of the loop. NULL is "not a test".
// The tree as it is now, read at once if need be.
const TestFile *live_index_read(LiveIndex *index, Str path);
// The tree as last read, if the file belongs to the index: by its walk, or else by being open.
const TestFile *live_index_get(const LiveIndex *index, Str path);
TestFileList live_index_files(Arena *out, const LiveIndex *index);
// Whether all known changes have been taken in.
bool live_index_is_settled(const LiveIndex *index);
