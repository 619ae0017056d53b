#include "discover/batch.h"

#include "discover/walk.h"

static void list_folder(Batch *batch, Str folder) {
    FolderFinds finds = index_list_folder(&batch->arena, batch->disk, batch->workspace, folder);
    array_append(&batch->arena, &batch->subfolders, finds.subfolders);
    array_append(&batch->arena, &batch->candidates, finds.candidates);
    if (finds.error.code == ERROR_IO) array_push(&batch->arena, &batch->problems, finds.error);
}

static Reading read_file(const Batch *batch, FileReader *reader, Str path) {
    Reading reading;
    if (batch->cache && reading_from_cache(reader, batch->cache, batch->unsaved, path, &reading))
        return reading;
    return reading_make(reader, path);
}

void batch_run(Batch *batch) {
    for (size_t i = 0; i < batch->folders.count; i++) list_folder(batch, batch->folders.items[i]);
    if (batch->files.count == 0) return;
    // Each batch has new Sources, so that it never sees an old version of a helper.
    Arena scratch = {0};
    FileReader reader = {batch->workspace, sources_new(batch->buffers, PARSE_ON_DEMAND), &scratch,
                         .out = &batch->arena, .observations = batch->observations};
    for (size_t i = 0; i < batch->files.count; i++) {
        BatchFile *file = &batch->files.items[i];
        file->is_check = file->is_check && reading_holds(&reader, file->path, &file->reading);
        if (!file->is_check) file->reading = read_file(batch, &reader, file->path);
        arena_reset(&scratch);
        sources_trim(reader.sources);
    }
    batch->input_folders = reader.folders;
    sources_delete(reader.sources);
    arena_free(&scratch);
}
