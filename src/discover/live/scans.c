// A scan takes a new Workspace, walks the folder, and checks each file against it. One starts when
// a config, the entries of a folder or the observations change, and only while no worker holds the
// old Workspace. Any other change has the files that depend on it read again.
#include "base/path.h"
#include "discover/inputs.h"
#include "discover/live/state.h"

enum { LONGEST_REST_MS = 1000 };

void live_take_changes(LiveIndex *index) {
    StrList on_disk = table_keys(&index->scratch, &index->disk_changes);
    if (on_disk.count > 0 && index->recorder && !index->wants_scan)
        index->wants_scan = recorder_is_outdated(index->recorder, on_disk);
    for (size_t i = 0, count = on_disk.count; i < count; i++)
        array_push(&index->scratch, &on_disk,
                   inputs_entries_of(&index->scratch, path_parent(on_disk.items[i])));
    live_outdate_dependents(index, on_disk);
    live_outdate_dependents(index, table_keys(&index->scratch, &index->edits));
    table_free(&index->disk_changes);
    table_free(&index->edits);
    arena_reset(&index->scratch);
}

void live_begin_scan(LiveIndex *index) {
    workspace_delete(index->workspace);
    recorder_delete(index->recorder);
    git_ignore_free(&index->ignore);
    index->recorder = recorder_new(index->options.disk);
    index->workspace = workspace_new(recorder_host(index->recorder), index->options.folder);
    workspace_override(index->workspace, index->options.folder, index->settings);
    arena_reset(&index->observations_arena);
    index->observations = observations_load(&index->observations_arena, index->options.cache_folder,
                                            workspace_root(index->workspace));
    observed_files_add(&index->observations, recorder_host(index->recorder), index->workspace);
    if (!index->cache_is_stale && index->options.walks)
        index->cache = tree_cache_open(index->options.disk, index->options.cache_folder,
                                       workspace_root(index->workspace), SIZE_MAX);
    index->scan++;
    index->scan_start_ms = uv_now(index->options.loop);
    index->wants_scan = index->scan_is_asked_for = false;
    index->is_scanning = true;
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (entry->is_open) live_enqueue(index, entry);
    }
    if (index->options.walks) path_queue_push(&index->folders, index->options.folder);
}

void live_drop_cache(LiveIndex *index) {
    tree_cache_close(index->cache);
    index->cache = NULL;
    index->cache_is_stale = true;
    table_free(&index->buffered);
}

static void end_scan(LiveIndex *index) {
    live_drop_cache(index);
    index->is_scanning = false;
    uint64_t now = uv_now(index->options.loop);
    uint64_t duration = now - index->scan_start_ms;
    index->next_scan_ms = now + (duration < LONGEST_REST_MS ? duration : LONGEST_REST_MS);
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (entry->found_scan == index->scan) continue;
        if (entry->is_open && entry->found_scan) live_announce(index, entry);
        entry->found_scan = 0;
        if (!entry->is_open) live_remove_entry(index, entry);
    }
    const LiveObserver *observer = &index->options.observer;
    ErrorList warnings = workspace_warnings(index->workspace, &index->scratch);
    for (size_t i = 0; i < warnings.count; i++)
        observer->on_warning(observer->context, warnings.items[i]);
    arena_reset(&index->scratch);
}

bool live_has_queued_work(const LiveIndex *index) {
    return !path_queue_is_empty(&index->folders) || !path_queue_is_empty(&index->files);
}

void live_advance(LiveIndex *index) {
    for (;;) {
        if (index->is_scanning && !index->jobs && !live_has_queued_work(index)) end_scan(index);
        if (!index->wants_scan || index->is_scanning) break;
        uint64_t now = uv_now(index->options.loop);
        if (now < index->next_scan_ms && !index->scan_is_asked_for) {
            live_wake_in(index, index->next_scan_ms - now);
            break;
        }
        if (index->jobs) return;
        live_begin_scan(index);
    }
    while (index->workspace && index->job_count < index->most_jobs && live_has_queued_work(index))
        live_send_job(index);
    const LiveObserver *observer = &index->options.observer;
    if (live_index_is_settled(index)) observer->on_settled(observer->context);
}

static void on_timer(uv_timer_t *timer) {
    live_take_changes(timer->data);
    live_advance(timer->data);
}

void live_wake_in(LiveIndex *index, uint64_t delay_ms) {
    uv_timer_t *timer = &index->timer;
    if (!uv_is_active((uv_handle_t *)timer) || uv_timer_get_due_in(timer) > delay_ms)
        uv_timer_start(timer, on_timer, delay_ms, 0);
}
