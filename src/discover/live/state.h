// The insides of a LiveIndex.
#pragma once

#include "base/table.h"
#include "discover/batch.h"
#include "discover/ignore.h"
#include "discover/live.h"
#include "os/recorder.h"
#include "os/watch.h"

typedef struct {
    Reading reading;
    uint64_t ticket;     // numbers the latest request; older answers are dropped
    uint64_t read_scan;  // whose Workspace the reading fits
    uint64_t found_scan; // the latest whose walk found the file, or 0
    bool is_fresh;       // neither it nor its inputs have changed since the reading
    bool is_queued;
    bool is_open;
    bool is_edited;
} Entry;

typedef struct {
    Arena arena;
    StrList paths;
    size_t next;
} PathQueue;

typedef struct BatchJob BatchJob;
struct BatchJob {
    Work work;
    Batch batch;
    LiveIndex *index;
    BatchJob *next;
    Arena arena;
    PathSet changes; // since the job was submitted; its worker does not see them
};

struct LiveIndex {
    LiveOptions options;
    Arena arena;
    Arena configuration; // for the next two
    Str settings;
    StrList foreign;

    Recorder *recorder;
    Workspace *workspace;
    Observations observations; // loaded with the workspace
    Arena observations_arena;
    Sources *sources; // the loop's own
    Arena scratch;
    FolderWatch *watch;
    GitIgnore ignore;
    Table entries;
    TreeCache *cache; // for the first scan, until something changes on disk
    bool cache_is_stale;
    Table buffered; // until then, the paths that have had a buffer

    Table disk_changes;
    Table edits;
    PathQueue folders;
    PathQueue files;
    BatchJob *jobs;
    size_t job_count;
    size_t most_jobs;
    uint64_t tickets;

    uv_timer_t timer;
    uint64_t scan;
    uint64_t scan_start_ms;
    uint64_t next_scan_ms; // a folder that never stops changing must not keep the cores busy
    bool wants_scan;
    bool scan_is_asked_for; // by the user, so it does not wait
    bool is_scanning;
    bool is_closed;
    bool timer_is_closed;
};

// entries.c
void path_queue_push(PathQueue *queue, Str path);
bool path_queue_is_empty(const PathQueue *queue);
Str path_queue_pop(PathQueue *queue, Arena *out);
void live_enqueue(LiveIndex *index, Entry *entry);
void live_outdate(LiveIndex *index, Entry *entry);
void live_outdate_dependents(LiveIndex *index, StrList paths);
bool live_is_current(const LiveIndex *index, const Entry *entry);
void live_announce(const LiveIndex *index, Entry *entry);
void live_install(LiveIndex *index, Entry *entry, Reading reading);
void live_remove_entry(LiveIndex *index, Entry *entry);

// watching.c
// Also watches the folders above it, which report its removal and its return.
void live_watch_folder(LiveIndex *index, Str folder);
// A folder that git ignores is watched only once a test file or an import is found in it.
void live_watch_folders(LiveIndex *index, StrList folders);
void live_watch_inputs(LiveIndex *index, StrList input_folders);

// jobs.c
void live_send_job(LiveIndex *index);

// scans.c
void live_take_changes(LiveIndex *index);
void live_begin_scan(LiveIndex *index);
void live_drop_cache(LiveIndex *index);
bool live_has_queued_work(const LiveIndex *index);
void live_advance(LiveIndex *index);
void live_wake_in(LiveIndex *index, uint64_t delay_ms);

// ../live.c: frees a closed index once its timer and its jobs are gone.
void live_free_if_unused(LiveIndex *index);
