#include "discover/live.h"

#include "discover/live/state.h"
#include "eval/source.h"
#include "os/thread.h"
#include "project/choice.h"

#include <stdlib.h>

enum { SETTLE_MS = 40 };

static void drop_sources(LiveIndex *index) {
    sources_delete(index->sources);
    index->sources = NULL;
}

void live_free_if_unused(LiveIndex *index) {
    if (!index->timer_is_closed || index->jobs) return;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) reading_free(&((Entry *)entries.items[i])->reading);
    table_free(&index->entries);
    live_drop_cache(index);
    table_free(&index->disk_changes);
    table_free(&index->edits);
    drop_sources(index);
    workspace_delete(index->workspace);
    recorder_delete(index->recorder);
    git_ignore_free(&index->ignore);
    arena_free(&index->folders.arena);
    arena_free(&index->files.arena);
    arena_free(&index->observations_arena);
    arena_free(&index->scratch);
    arena_free(&index->configuration);
    arena_free(&index->arena);
    free(index);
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
    index->cache_is_stale = options->cache_folder.len == 0 || options->has_buffers;
    index->most_jobs = os_core_count();
    if (options->watches) index->watch = folder_watch_new(options->loop, on_disk_change, index);
    uv_timer_init(options->loop, &index->timer);
    index->timer.data = index;
    return index;
}

static void on_timer_closed(uv_handle_t *timer) {
    LiveIndex *index = timer->data;
    index->timer_is_closed = true;
    live_free_if_unused(index);
}

void live_index_close(LiveIndex *index) {
    index->is_closed = true;
    if (index->watch) folder_watch_close(index->watch);
    uv_close((uv_handle_t *)&index->timer, on_timer_closed);
}

static void scan_soon(LiveIndex *index) {
    index->wants_scan = index->scan_is_asked_for = true;
    live_wake_in(index, 0);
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
    strlist_add_copies(arena, &index->foreign, foreign);
    scan_soon(index);
}

void live_index_refresh(LiveIndex *index) {
    index->cache_is_stale |= index->cache != NULL;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) live_outdate(index, entries.items[i]);
    drop_sources(index);
    scan_soon(index);
}

void live_index_start_watching(LiveIndex *index) {
    if (index->watch) return;
    index->watch = folder_watch_new(index->options.loop, on_disk_change, index);
    live_index_refresh(index);
}

void live_index_follow_observations(LiveIndex *index) {
    if (observations_revision(&index->observations) != index->observations.revision)
        scan_soon(index);
}

void live_index_hurry(LiveIndex *index) {
    live_index_follow_observations(index);
    live_take_changes(index);
    index->scan_is_asked_for |= index->wants_scan;
    live_wake_in(index, 0);
}

void live_index_set_open(LiveIndex *index, Str path, bool is_open) {
    if (!index->cache_is_stale) table_add_key(&index->buffered, path);
    drop_sources(index); // they remember which files exist, and a buffer may be all that there is
    if (!path_is_source(path)) return;
    Entry *entry = table_add(&index->entries, path, sizeof(Entry));
    entry->is_open = is_open;
    if (!is_open && !entry->found_scan) live_remove_entry(index, entry);
}

static void note_change(LiveIndex *index, Table *changes, Str path) {
    Entry *entry = table_get(&index->entries, path);
    if (entry) live_outdate(index, entry);
    table_add_key(changes, path);
    live_wake_in(index, SETTLE_MS);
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
    live_index_follow_observations(index);
    size_t own_edits = table_get(&index->edits, path) ? 1 : 0;
    if (table_count(&index->disk_changes) + table_count(&index->edits) > own_edits)
        live_take_changes(index);
    if (!index->workspace || (index->wants_scan && !index->is_scanning && !index->jobs)) {
        live_begin_scan(index);
        live_wake_in(index, 0);
    }
}

const TestFile *live_index_read(LiveIndex *index, Str path) {
    if (!path_is_source(path)) return NULL;
    catch_up_for(index, path);
    Entry *entry = table_add(&index->entries, path, sizeof(Entry));
    bool is_followed = entry->is_open || entry->found_scan;
    if (is_followed && live_is_current(index, entry)) return entry->reading.file;
    if (!index->sources) index->sources = sources_new(index->options.buffers, PARSE_ON_DEMAND);
    FileReader reader = {index->workspace, index->sources, &index->scratch, .out = &index->scratch,
                         .observations = &index->observations};
    entry->ticket = ++index->tickets;
    live_install(index, entry, reading_make(&reader, path));
    live_watch_inputs(index, reader.folders);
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
    return !index->scan_is_asked_for && !index->is_scanning && !index->jobs &&
           !live_has_queued_work(index);
}
