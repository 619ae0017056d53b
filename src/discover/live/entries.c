// What is known about each file, and which files wait to be read.
#include "discover/live/state.h"

void path_queue_push(PathQueue *queue, Str path) {
    array_push(&queue->arena, &queue->paths, str_copy(&queue->arena, path));
}

bool path_queue_is_empty(const PathQueue *queue) {
    return queue->next == queue->paths.count;
}

Str path_queue_pop(PathQueue *queue, Arena *out) {
    Str path = str_copy(out, queue->paths.items[queue->next++]);
    if (path_queue_is_empty(queue)) {
        arena_reset(&queue->arena);
        *queue = (PathQueue){.arena = queue->arena};
    }
    return path;
}

void live_enqueue(LiveIndex *index, Entry *entry) {
    if (!entry->is_queued) path_queue_push(&index->files, table_key(entry));
    entry->is_queued = true;
}

void live_outdate(LiveIndex *index, Entry *entry) {
    entry->is_fresh = false;
    entry->ticket = ++index->tickets;
    live_enqueue(index, entry);
}

void live_outdate_dependents(LiveIndex *index, StrList paths) {
    if (paths.count == 0) return;
    PathSet changes = {0};
    for (size_t i = 0; i < paths.count; i++) {
        path_set_add(&index->scratch, &changes, paths.items[i]);
        for (BatchJob *job = index->jobs; job; job = job->next)
            path_set_add(&job->arena, &job->changes, paths.items[i]);
    }
    path_set_sort(&changes);
    RecordList entries = table_records(&index->scratch, &index->entries);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (path_sets_meet(changes, entry->reading.inputs)) live_outdate(index, entry);
    }
}

bool live_is_current(const LiveIndex *index, const Entry *entry) {
    return entry->is_fresh && entry->read_scan == index->scan;
}

void live_announce(const LiveIndex *index, Entry *entry) {
    const LiveObserver *observer = &index->options.observer;
    observer->on_file(observer->context, table_key(entry), entry->is_edited);
    entry->is_edited = false;
}

void live_install(LiveIndex *index, Entry *entry, Reading reading) {
    bool matters = entry->reading.file || reading.file;
    reading_free(&entry->reading);
    entry->reading = reading;
    entry->is_fresh = true;
    entry->read_scan = index->scan;
    if (matters) live_announce(index, entry);
}

void live_remove_entry(LiveIndex *index, Entry *entry) {
    if (entry->reading.file) live_announce(index, entry);
    reading_free(&entry->reading);
    table_remove(&index->entries, entry);
}
