#include "impact/memory.h"

#include "base/path.h"
#include "os/stamp.h"

enum { FEW_OUTDATED = 256 };

static void outdate(ImpactMemory *memory, CachedFile *file) {
    memory->outdated += file->references != NULL;
    file->references = NULL;
}

CachedFile *impact_memory_get(ImpactMemory *memory, Str path) {
    CachedFile *file = map_add(&memory->arena, &memory->files, path, sizeof(CachedFile));
    uint64_t stamp = file_stamp(path);
    if (stamp == STAMP_NONE || stamp != file->stamp) outdate(memory, file);
    file->stamp = stamp;
    return file;
}

void impact_memory_note_loaded(ImpactMemory *memory, Str path) {
    if (table_get(&memory->loaded, path)) return;
    table_add_key(&memory->loaded, path);
    table_add_key(&memory->new_folders, path_parent(path));
}

void impact_memory_forget(ImpactMemory *memory, Str path) {
    CachedFile *file = map_get(&memory->files, path);
    if (file) outdate(memory, file);
    if (memory->outdated < memory->files.count + FEW_OUTDATED) return;
    arena_free(&memory->arena);
    memory->files = (Map){0};
    memory->outdated = 0;
}

void impact_memory_free(ImpactMemory *memory) {
    arena_free(&memory->arena);
    table_free(&memory->loaded);
    table_free(&memory->new_folders);
}
