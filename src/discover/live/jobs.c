// Hands queued folders and files to workers, and takes their answers in.
#include "base/path.h"
#include "discover/live/state.h"

#include <stdlib.h>

enum { BATCH_FOLDERS = 16, BATCH_FILES = 64 };

static void take_finds(LiveIndex *index, const Batch *batch) {
    for (size_t i = 0; i < batch->subfolders.count; i++) {
        if (!strlist_contains(index->foreign, batch->subfolders.items[i]))
            path_queue_push(&index->folders, batch->subfolders.items[i]);
    }
    for (size_t i = 0; i < batch->candidates.count; i++) {
        Entry *entry = table_add(&index->entries, batch->candidates.items[i], sizeof(Entry));
        if (!entry->found_scan && entry->reading.file) live_announce(index, entry);
        if (!entry->found_scan && !entry->is_open) entry->is_fresh = false; // it was not watched
        entry->found_scan = index->scan;
        live_watch_folder(index, path_parent(table_key(entry)));
        live_enqueue(index, entry);
    }
    const LiveObserver *observer = &index->options.observer;
    for (size_t i = 0; i < batch->problems.count; i++)
        observer->on_warning(observer->context, batch->problems.items[i]);
}

static void take_answer(LiveIndex *index, const BatchJob *job, BatchFile *file) {
    Entry *entry = table_get(&index->entries, file->path);
    if (!entry || entry->ticket != file->ticket) return;
    if (file->is_check) {
        entry->read_scan = index->scan;
    } else if (path_sets_meet(job->changes, file->reading.inputs)) {
        live_outdate(index, entry);
    } else {
        live_install(index, entry, file->reading);
        file->reading = (Reading){0};
    }
}

static void run_job(Work *work) {
    batch_run(&((BatchJob *)work)->batch);
}

static void on_job_done(Work *work) {
    BatchJob *job = (BatchJob *)work;
    LiveIndex *index = job->index;
    Batch *batch = &job->batch;
    BatchJob **place = &index->jobs;
    while (*place != job) place = &(*place)->next;
    *place = job->next;
    index->job_count--;
    path_set_sort(&job->changes);
    for (size_t i = 0; i < batch->files.count; i++) {
        if (!index->is_closed) take_answer(index, job, &batch->files.items[i]);
        reading_free(&batch->files.items[i].reading);
    }
    if (!index->is_closed) {
        take_finds(index, batch);
        live_watch_inputs(index, batch->input_folders);
    }
    arena_free(&batch->arena);
    arena_free(&job->arena);
    free(job);
    (index->is_closed ? live_free_if_unused : live_advance)(index);
}

static void add_queued_file(LiveIndex *index, Batch *batch) {
    Str path = path_queue_pop(&index->files, &batch->arena);
    Entry *entry = table_get(&index->entries, path);
    if (!entry || !entry->is_queued) return;
    entry->is_queued = false;
    if (live_is_current(index, entry)) return;
    entry->ticket = ++index->tickets;
    Reading known = {.imported = entry->reading.imported,
                     .assignment = entry->reading.assignment,
                     .observed = entry->reading.observed};
    array_push(&batch->arena, &batch->files,
               (BatchFile){path, entry->ticket, entry->is_fresh, known});
}

static void lend_cache(LiveIndex *index, Batch *batch) {
    if (index->cache_is_stale) return;
    batch->cache = index->cache;
    StrList paths = table_keys(&batch->arena, &index->buffered);
    for (size_t i = 0; i < paths.count; i++)
        path_set_add(&batch->arena, &batch->unsaved, paths.items[i]);
    path_set_sort(&batch->unsaved);
}

void live_send_job(LiveIndex *index) {
    BatchJob *job = heap_alloc(sizeof(BatchJob));
    *job = (BatchJob){.work = {.run = run_job, .done = on_job_done},
                      .batch = {.workspace = index->workspace,
                                .disk = recorder_host(index->recorder),
                                .buffers = index->options.buffers,
                                .observations = &index->observations},
                      .index = index,
                      .next = index->jobs};
    Batch *batch = &job->batch;
    lend_cache(index, batch);
    while (batch->folders.count < BATCH_FOLDERS && !path_queue_is_empty(&index->folders))
        array_push(&batch->arena, &batch->folders, path_queue_pop(&index->folders, &batch->arena));
    while (batch->files.count < BATCH_FILES && !path_queue_is_empty(&index->files))
        add_queued_file(index, batch);
    live_watch_folders(index,
                       batch->folders); // before they are listed, so that no change is missed
    index->jobs = job;
    index->job_count++;
    work_pool_submit(index->options.pool, &job->work, false);
}
