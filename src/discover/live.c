// A scan takes a new Workspace, walks the folder, and checks each file against it. One starts when
// a config or the entries of a folder change, and only while no worker holds the old Workspace.
// Any other change has the files that depend on it read again.
#include "discover/live.h"

#include "base/path.h"
#include "base/table.h"
#include "discover/batch.h"
#include "discover/ignore.h"
#include "eval/source.h"
#include "os/recorder.h"
#include "os/thread.h"
#include "os/watch.h"
#include "project/choice.h"

#include <stdlib.h>

enum { BATCH_FOLDERS = 16, BATCH_FILES = 64, SETTLE_MS = 40, LONGEST_REST_MS = 1000 };

typedef struct {
    Reading reading;
    uint64_t ticket;     // of the only answer that may still be applied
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

typedef struct Errand Errand;
struct Errand {
    Work work;
    Batch batch;
    LiveIndex *index;
    Errand *next;
    Arena arena;
    PathSet changes; // since it left; the worker does not see them
};

struct LiveIndex {
    LiveOptions options;
    Arena arena;
    Arena configuration; // for the next two
    Str settings;
    StrList foreign;

    Recorder *recorder;
    Workspace *workspace;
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
    Errand *errands;
    size_t errand_count;
    size_t most_errands;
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

static void on_timer(uv_timer_t *timer);
static void advance(LiveIndex *index);

static void wake_in(LiveIndex *index, uint64_t delay_ms) {
    uv_timer_t *timer = &index->timer;
    if (!uv_is_active((uv_handle_t *)timer) || uv_timer_get_due_in(timer) > delay_ms)
        uv_timer_start(timer, on_timer, delay_ms, 0);
}

static void queue_push(PathQueue *queue, Str path) {
    array_push(&queue->arena, &queue->paths, str_copy(&queue->arena, path));
}

static bool queue_is_empty(const PathQueue *queue) {
    return queue->next == queue->paths.count;
}

static Str queue_pop(PathQueue *queue, Arena *out) {
    Str path = str_copy(out, queue->paths.items[queue->next++]);
    if (queue_is_empty(queue)) {
        arena_reset(&queue->arena);
        *queue = (PathQueue){.arena = queue->arena};
    }
    return path;
}

static void enqueue(LiveIndex *index, Entry *entry) {
    if (!entry->is_queued) queue_push(&index->files, table_key(entry));
    entry->is_queued = true;
}

static void outdate(LiveIndex *index, Entry *entry) {
    entry->is_fresh = false;
    entry->ticket = ++index->tickets;
    enqueue(index, entry);
}

static void announce(const LiveIndex *index, Entry *entry) {
    const LiveObserver *observer = &index->options.observer;
    observer->on_file(observer->context, table_key(entry), entry->is_edited);
    entry->is_edited = false;
}

static void remove_entry(LiveIndex *index, Entry *entry) {
    if (entry->reading.file) announce(index, entry);
    reading_free(&entry->reading);
    table_remove(&index->entries, entry);
}

static void install(LiveIndex *index, Entry *entry, Reading reading) {
    bool matters = entry->reading.file || reading.file;
    reading_free(&entry->reading);
    entry->reading = reading;
    entry->is_fresh = true;
    entry->read_scan = index->scan;
    if (matters) announce(index, entry);
}

// With those around it, which show its removal and its return.
static void watch_folder(LiveIndex *index, Str folder) {
    const LiveObserver *observer = &index->options.observer;
    if (!index->watch || !path_is_inside(folder, workspace_root(index->workspace)) ||
        folder_watch_has(index->watch, folder))
        return;
    if (!folder_watch_add(index->watch, folder))
        observer->on_watches_exhausted(observer->context);
    else if (!path_is_root(folder))
        watch_folder(index, path_parent(folder));
}

// A folder that git ignores is watched only once a test file or an import is found in it.
static void watch_folders(LiveIndex *index, StrList folders) {
    for (size_t i = 0; index->watch && i < folders.count; i++) {
        if (!git_ignores(&index->ignore, workspace_root(index->workspace), folders.items[i], true))
            watch_folder(index, folders.items[i]);
    }
}

static void watch_inputs(LiveIndex *index, StrList input_folders) {
    for (size_t i = 0; i < input_folders.count; i++) watch_folder(index, input_folders.items[i]);
    watch_folders(index, recorder_take_folders(index->recorder, &index->scratch));
    arena_reset(&index->scratch);
}

static void drop_sources(LiveIndex *index) {
    sources_delete(index->sources);
    index->sources = NULL;
}

static StrList keys_of(Arena *out, const Table *table) {
    RecordList records = table_records(out, table);
    StrList keys = {0};
    for (size_t i = 0; i < records.count; i++) array_push(out, &keys, table_key(records.items[i]));
    return keys;
}

static void outdate_dependents(LiveIndex *index, StrList paths) {
    if (paths.count == 0) return;
    PathSet changes = {0};
    for (size_t i = 0; i < paths.count; i++) {
        path_set_add(&index->scratch, &changes, paths.items[i]);
        for (Errand *errand = index->errands; errand; errand = errand->next)
            path_set_add(&errand->arena, &errand->changes, paths.items[i]);
    }
    path_set_sort(&changes);
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (path_sets_meet(changes, entry->reading.inputs)) outdate(index, entry);
    }
}

static void take_changes(LiveIndex *index) {
    StrList on_disk = keys_of(&index->scratch, &index->disk_changes);
    if (on_disk.count > 0 && index->recorder && !index->wants_scan)
        index->wants_scan = recorder_is_outdated(index->recorder, on_disk);
    outdate_dependents(index, on_disk);
    outdate_dependents(index, keys_of(&index->scratch, &index->edits));
    table_free(&index->disk_changes);
    table_free(&index->edits);
    arena_reset(&index->scratch);
}

static void begin_scan(LiveIndex *index) {
    workspace_delete(index->workspace);
    recorder_delete(index->recorder);
    git_ignore_free(&index->ignore);
    index->recorder = recorder_new(index->options.disk);
    index->workspace = workspace_new(recorder_host(index->recorder), index->options.folder);
    workspace_override(index->workspace, index->options.folder, index->settings);
    if (!index->cache_is_stale && index->options.walks)
        index->cache = tree_cache_open(&host_system, index->options.cache_folder,
                                       workspace_root(index->workspace), SIZE_MAX);
    index->scan++;
    index->scan_start_ms = uv_now(index->options.loop);
    index->wants_scan = index->scan_is_asked_for = false;
    index->is_scanning = true;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (entry->is_open) enqueue(index, entry);
    }
    if (index->options.walks) queue_push(&index->folders, index->options.folder);
}

static void drop_cache(LiveIndex *index) {
    tree_cache_close(index->cache);
    index->cache = NULL;
    index->cache_is_stale = true;
    table_free(&index->buffered);
}

static void end_scan(LiveIndex *index) {
    drop_cache(index);
    index->is_scanning = false;
    uint64_t now = uv_now(index->options.loop);
    uint64_t duration = now - index->scan_start_ms;
    index->next_scan_ms = now + (duration < LONGEST_REST_MS ? duration : LONGEST_REST_MS);
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (entry->found_scan == index->scan) continue;
        if (entry->is_open && entry->found_scan) announce(index, entry);
        entry->found_scan = 0;
        if (!entry->is_open) remove_entry(index, entry);
    }
    const LiveObserver *observer = &index->options.observer;
    ErrorList warnings = workspace_warnings(index->workspace, &index->scratch);
    for (size_t i = 0; i < warnings.count; i++)
        observer->on_warning(observer->context, warnings.items[i]);
    arena_reset(&index->scratch);
}

static void take_finds(LiveIndex *index, const Batch *batch) {
    for (size_t i = 0; i < batch->subfolders.count; i++) {
        if (!strlist_contains(index->foreign, batch->subfolders.items[i]))
            queue_push(&index->folders, batch->subfolders.items[i]);
    }
    for (size_t i = 0; i < batch->candidates.count; i++) {
        Entry *entry = table_add(&index->entries, batch->candidates.items[i], sizeof(Entry));
        if (!entry->found_scan && entry->reading.file) announce(index, entry);
        if (!entry->found_scan && !entry->is_open) entry->is_fresh = false; // it was not watched
        entry->found_scan = index->scan;
        watch_folder(index, path_parent(table_key(entry)));
        enqueue(index, entry);
    }
    const LiveObserver *observer = &index->options.observer;
    for (size_t i = 0; i < batch->problems.count; i++)
        observer->on_warning(observer->context, batch->problems.items[i]);
}

static void take_answer(LiveIndex *index, const Errand *errand, BatchFile *file) {
    Entry *entry = table_get(&index->entries, file->path);
    if (!entry || entry->ticket != file->ticket) return;
    if (file->is_check) {
        entry->read_scan = index->scan;
    } else if (path_sets_meet(errand->changes, file->reading.inputs)) {
        outdate(index, entry);
    } else {
        install(index, entry, file->reading);
        file->reading = (Reading){0};
    }
}

static void free_if_unused(LiveIndex *index) {
    if (!index->timer_is_closed || index->errands) return;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) reading_free(&((Entry *)entries.items[i])->reading);
    table_free(&index->entries);
    drop_cache(index);
    table_free(&index->disk_changes);
    table_free(&index->edits);
    drop_sources(index);
    workspace_delete(index->workspace);
    recorder_delete(index->recorder);
    git_ignore_free(&index->ignore);
    arena_free(&index->folders.arena);
    arena_free(&index->files.arena);
    arena_free(&index->scratch);
    arena_free(&index->configuration);
    arena_free(&index->arena);
    free(index);
}

static void run_errand(Work *work) {
    batch_carry_out(&((Errand *)work)->batch);
}

static void on_errand_done(Work *work) {
    Errand *errand = (Errand *)work;
    LiveIndex *index = errand->index;
    Batch *batch = &errand->batch;
    Errand **place = &index->errands;
    while (*place != errand) place = &(*place)->next;
    *place = errand->next;
    index->errand_count--;
    path_set_sort(&errand->changes);
    for (size_t i = 0; i < batch->files.count; i++) {
        if (!index->is_closed) take_answer(index, errand, &batch->files.items[i]);
        reading_free(&batch->files.items[i].reading);
    }
    if (!index->is_closed) {
        take_finds(index, batch);
        watch_inputs(index, batch->input_folders);
    }
    arena_free(&batch->arena);
    arena_free(&errand->arena);
    free(errand);
    (index->is_closed ? free_if_unused : advance)(index);
}

static bool is_current(const LiveIndex *index, const Entry *entry) {
    return entry->is_fresh && entry->read_scan == index->scan;
}

static void add_queued_file(LiveIndex *index, Batch *batch) {
    Str path = queue_pop(&index->files, &batch->arena);
    Entry *entry = table_get(&index->entries, path);
    if (!entry || !entry->is_queued) return;
    entry->is_queued = false;
    if (is_current(index, entry)) return;
    entry->ticket = ++index->tickets;
    Reading known = {.imported = entry->reading.imported, .assignment = entry->reading.assignment};
    array_push(&batch->arena, &batch->files,
               (BatchFile){path, entry->ticket, entry->is_fresh, known});
}

static void lend_cache(LiveIndex *index, Batch *batch) {
    if (index->cache_is_stale) return;
    batch->cache = index->cache;
    StrList paths = keys_of(&batch->arena, &index->buffered);
    for (size_t i = 0; i < paths.count; i++)
        path_set_add(&batch->arena, &batch->unsaved, paths.items[i]);
    path_set_sort(&batch->unsaved);
}

static void send_errand(LiveIndex *index) {
    Errand *errand = heap_alloc(sizeof(Errand));
    *errand = (Errand){.work = {.run = run_errand, .done = on_errand_done},
                       .batch = {.workspace = index->workspace,
                                 .disk = recorder_host(index->recorder),
                                 .buffers = index->options.buffers},
                       .index = index,
                       .next = index->errands};
    Batch *batch = &errand->batch;
    lend_cache(index, batch);
    while (batch->folders.count < BATCH_FOLDERS && !queue_is_empty(&index->folders))
        array_push(&batch->arena, &batch->folders, queue_pop(&index->folders, &batch->arena));
    while (batch->files.count < BATCH_FILES && !queue_is_empty(&index->files))
        add_queued_file(index, batch);
    watch_folders(index, batch->folders); // before they are listed, so that no change is missed
    index->errands = errand;
    index->errand_count++;
    work_pool_submit(index->options.pool, &errand->work, false);
}

static bool has_queued_work(const LiveIndex *index) {
    return !queue_is_empty(&index->folders) || !queue_is_empty(&index->files);
}

static void advance(LiveIndex *index) {
    for (;;) {
        if (index->is_scanning && !index->errands && !has_queued_work(index)) end_scan(index);
        if (!index->wants_scan || index->is_scanning) break;
        uint64_t now = uv_now(index->options.loop);
        if (now < index->next_scan_ms && !index->scan_is_asked_for) {
            wake_in(index, index->next_scan_ms - now);
            break;
        }
        if (index->errands) return;
        begin_scan(index);
    }
    while (index->workspace && index->errand_count < index->most_errands && has_queued_work(index))
        send_errand(index);
    const LiveObserver *observer = &index->options.observer;
    if (live_index_is_settled(index)) observer->on_settled(observer->context);
}

static void on_timer(uv_timer_t *timer) {
    take_changes(timer->data);
    advance(timer->data);
}

static void on_disk_change(void *context, Str path) {
    if (path.len > 0)
        live_index_changed(context, path);
    else
        live_index_refresh(context);
}

LiveIndex *live_index_new(const LiveOptions *options) {
    LiveIndex *index = heap_alloc(sizeof(LiveIndex));
    index->options = *options;
    index->options.folder = str_copy(&index->arena, options->folder);
    index->ignore.host = options->disk;
    index->options.cache_folder = str_copy(&index->arena, options->cache_folder);
    index->cache_is_stale = options->cache_folder.len == 0;
    index->most_errands = os_core_count();
    if (options->watches) index->watch = folder_watch_new(options->loop, on_disk_change, index);
    uv_timer_init(options->loop, &index->timer);
    index->timer.data = index;
    return index;
}

static void on_timer_closed(uv_handle_t *timer) {
    LiveIndex *index = timer->data;
    index->timer_is_closed = true;
    free_if_unused(index);
}

void live_index_close(LiveIndex *index) {
    index->is_closed = true;
    if (index->watch) folder_watch_close(index->watch);
    uv_close((uv_handle_t *)&index->timer, on_timer_closed);
}

static void scan_soon(LiveIndex *index) {
    index->wants_scan = index->scan_is_asked_for = true;
    wake_in(index, 0);
}

void live_index_configure(LiveIndex *index, Str settings, StrList foreign) {
    bool is_same = index->workspace && str_eq(settings, index->settings) &&
                   foreign.count == index->foreign.count;
    for (size_t i = 0; is_same && i < foreign.count; i++)
        is_same = strlist_contains(index->foreign, foreign.items[i]);
    if (is_same) return;
    Arena *arena = &index->configuration;
    arena_reset(arena);
    index->settings = str_copy(arena, settings);
    index->foreign = (StrList){0};
    for (size_t i = 0; i < foreign.count; i++)
        array_push(arena, &index->foreign, str_copy(arena, foreign.items[i]));
    scan_soon(index);
}

void live_index_refresh(LiveIndex *index) {
    index->cache_is_stale |= index->cache != NULL;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) outdate(index, entries.items[i]);
    drop_sources(index);
    scan_soon(index);
}

void live_index_start_watching(LiveIndex *index) {
    if (index->watch) return;
    index->watch = folder_watch_new(index->options.loop, on_disk_change, index);
    live_index_refresh(index);
}

void live_index_hurry(LiveIndex *index) {
    take_changes(index);
    index->scan_is_asked_for |= index->wants_scan;
    wake_in(index, 0);
}

void live_index_set_open(LiveIndex *index, Str path, bool is_open) {
    if (!index->cache_is_stale) table_add_key(&index->buffered, path);
    drop_sources(index); // they remember which files exist, and a buffer may be all that there is
    if (!path_is_source(path)) return;
    Entry *entry = table_add(&index->entries, path, sizeof(Entry));
    entry->is_open = is_open;
    if (!is_open && !entry->found_scan) remove_entry(index, entry);
}

static void note_change(LiveIndex *index, Table *changes, Str path) {
    Entry *entry = table_get(&index->entries, path);
    if (entry) outdate(index, entry);
    table_add_key(changes, path);
    wake_in(index, SETTLE_MS);
}

void live_index_edited(LiveIndex *index, Str path) {
    if (!index->cache_is_stale) table_add_key(&index->buffered, path);
    Entry *entry = table_get(&index->entries, path);
    if (entry) entry->is_edited = true;
    if (index->sources && map_get(&index->sources->by_path, path)) drop_sources(index);
    note_change(index, &index->edits, path);
}

void live_index_changed(LiveIndex *index, Str path) {
    const LiveObserver *observer = &index->options.observer;
    if (observer->on_disk_change) observer->on_disk_change(observer->context, path);
    drop_sources(index);
    index->wants_scan |= index->workspace && git_ignore_scope(path).len > 0;
    index->cache_is_stale |= index->cache != NULL; // it checks each fact only once
    note_change(index, &index->disk_changes, path);
}

// An edit to the file itself has already outdated it, and its dependents can wait.
static void catch_up_for(LiveIndex *index, Str path) {
    size_t own_edits = table_get(&index->edits, path) ? 1 : 0;
    if (table_count(&index->disk_changes) + table_count(&index->edits) > own_edits)
        take_changes(index);
    if (!index->workspace || (index->wants_scan && !index->is_scanning && !index->errands)) {
        begin_scan(index);
        wake_in(index, 0);
    }
}

const TestFile *live_index_read(LiveIndex *index, Str path) {
    if (!path_is_source(path)) return NULL;
    catch_up_for(index, path);
    Entry *entry = table_add(&index->entries, path, sizeof(Entry));
    bool is_followed = entry->is_open || entry->found_scan;
    if (is_followed && is_current(index, entry)) return entry->reading.file;
    if (!index->sources) index->sources = sources_new(index->options.buffers, PARSE_ON_DEMAND);
    FileReader reader = {index->workspace, index->sources, &index->scratch, .out = &index->scratch};
    entry->ticket = ++index->tickets;
    install(index, entry, reading_make(&reader, path));
    watch_inputs(index, reader.folders);
    sources_trim(index->sources);
    return entry->reading.file;
}

static const TestFile *listed_file(const LiveIndex *index, const Entry *entry) {
    bool belongs = entry && (index->options.walks ? entry->found_scan > 0 : entry->is_open);
    return belongs ? entry->reading.file : NULL;
}

const TestFile *live_index_get(const LiveIndex *index, Str path) {
    return listed_file(index, table_get(&index->entries, path));
}

TestFileList live_index_files(Arena *out, const LiveIndex *index) {
    RecordList entries = table_records(out, &index->entries);
    TestFileList files = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const TestFile *file = listed_file(index, entries.items[i]);
        if (file) array_push(out, &files, file);
    }
    return files;
}

// Changes that wait for the timer do not count, or a busy build would hold off every answer.
bool live_index_is_settled(const LiveIndex *index) {
    return !index->scan_is_asked_for && !index->is_scanning && !index->errands &&
           !has_queued_work(index);
}
