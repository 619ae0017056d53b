#include "os/recorder.h"

#include "base/map.h"
#include "base/path.h"
#include "os/thread.h"

#include <stdlib.h>

typedef struct {
    bool is_asked;
    bool is_listed;
    bool holds_answers;
    uint64_t listing; // a digest of the first one given out
} Record;

struct Recorder {
    Host host;
    const Host *below;
    Mutex *lock; // for all that follows
    Arena arena;
    Map records;
    StrList new_folders;
};

static Record *record_of(Recorder *recorder, Str path) {
    return map_add(&recorder->arena, &recorder->records, path, sizeof(Record));
}

static void note_folder(Recorder *recorder, Str folder) {
    Record *record = record_of(recorder, folder);
    if (record->holds_answers) return;
    record->holds_answers = true;
    array_push(&recorder->arena, &recorder->new_folders, str_copy(&recorder->arena, folder));
}

static const Host *note(const Host *host, Str path) {
    Recorder *recorder = (Recorder *)host;
    mutex_lock(recorder->lock);
    record_of(recorder, path)->is_asked = true;
    note_folder(recorder, path_parent(path));
    mutex_unlock(recorder->lock);
    return recorder->below;
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    const Host *below = note(host, path);
    return below->read_file(below, out, path);
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    Recorder *recorder = (Recorder *)host;
    FolderResult folder = recorder->below->read_folder(recorder->below, out, path);
    uint64_t digest = folder_digest(folder);
    mutex_lock(recorder->lock);
    Record *record = record_of(recorder, path);
    if (!record->is_listed) record->listing = digest;
    record->is_asked = record->is_listed = true;
    note_folder(recorder, path);
    mutex_unlock(recorder->lock);
    return folder;
}

static FileKind kind_of(const Host *host, Str path) {
    const Host *below = note(host, path);
    return below->kind_of(below, path);
}

static Str real_path(const Host *host, Arena *out, Str path) {
    const Host *below = note(host, path);
    return below->real_path(below, out, path);
}

static Str variable(const Host *host, Arena *out, Str name) {
    const Host *below = ((const Recorder *)host)->below;
    return below->variable(below, out, name);
}

Recorder *recorder_new(const Host *below) {
    Recorder *recorder = heap_alloc(sizeof(Recorder));
    *recorder = (Recorder){.host = {read_file, read_folder, kind_of, real_path, variable},
                           .below = below,
                           .lock = mutex_new()};
    return recorder;
}

void recorder_delete(Recorder *recorder) {
    if (!recorder) return;
    mutex_delete(recorder->lock);
    arena_free(&recorder->arena);
    free(recorder);
}

const Host *recorder_host(const Recorder *recorder) {
    return &recorder->host;
}

static Record copy_of_record(Recorder *recorder, Str path) {
    mutex_lock(recorder->lock);
    const Record *known = map_get(&recorder->records, path);
    Record record = known ? *known : (Record){0};
    mutex_unlock(recorder->lock);
    return record;
}

bool recorder_was_asked(Recorder *recorder, Str path) {
    return copy_of_record(recorder, path).is_asked;
}

static bool is_outdated_by(Recorder *recorder, Arena *scratch, Map *compared, Str path) {
    Record record = copy_of_record(recorder, path);
    if (record.is_asked || record.holds_answers) return true;
    while (!record.is_listed) {
        if (path_is_root(path)) return false;
        path = path_parent(path);
        record = copy_of_record(recorder, path);
    }
    if (!map_add_key(scratch, compared, path)) return false;
    return folder_digest(recorder->below->read_folder(recorder->below, scratch, path)) !=
           record.listing;
}

bool recorder_is_outdated(Recorder *recorder, StrList changed_paths) {
    ScopedArena scratch = {0};
    Map compared = {0};
    bool is_outdated = false;
    for (size_t i = 0; i < changed_paths.count && !is_outdated; i++)
        is_outdated = is_outdated_by(recorder, &scratch, &compared, changed_paths.items[i]);
    return is_outdated;
}

StrList recorder_take_folders(Recorder *recorder, Arena *out) {
    StrList folders = {0};
    mutex_lock(recorder->lock);
    array_append(out, &folders, recorder->new_folders);
    recorder->new_folders.count = 0;
    mutex_unlock(recorder->lock);
    return folders;
}
