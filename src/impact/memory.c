#include "impact/memory.h"

#include "base/path.h"
#include "os/stamp.h"

enum { FEW_OUTDATED = 256 };

static void outdate(ImpactMemory *memory, Str path, CachedFile *file) {
    if (!file->references) return;
    references_merge(&memory->earlier_arena, table_add(&memory->earlier, path, sizeof(References)),
                     file->references);
    memory->outdated++;
    file->references = NULL;
}

CachedFile *impact_memory_get(ImpactMemory *memory, Str path) {
    CachedFile *file = map_add(&memory->arena, &memory->files, path, sizeof(CachedFile));
    uint64_t stamp = file_stamp(path);
    if (stamp == STAMP_NONE || stamp != file->stamp) outdate(memory, path, file);
    file->stamp = stamp;
    return file;
}

const References *impact_memory_earlier(ImpactMemory *memory, Str path) {
    (void)impact_memory_get(memory, path);
    return table_get(&memory->earlier, path);
}

void impact_memory_note_loaded(ImpactMemory *memory, Str path) {
    if (table_get(&memory->loaded, path)) return;
    table_add_key(&memory->loaded, path);
    table_add_key(&memory->new_folders, path_parent(path));
}

void impact_memory_forget(ImpactMemory *memory, Str path) {
    CachedFile *file = map_get(&memory->files, path);
    if (file) outdate(memory, path, file);
    if (memory->outdated < memory->files.count + FEW_OUTDATED) return;
    // The files that follow in this batch of changes have not been named yet.
    ScopedArena scratch = {0};
    StrList paths = map_keys(&scratch, &memory->files);
    for (size_t i = 0; i < paths.count; i++) (void)impact_memory_get(memory, paths.items[i]);
    arena_free(&memory->arena);
    memory->files = (Map){0};
    memory->outdated = 0;
}

void impact_memory_free(ImpactMemory *memory) {
    arena_free(&memory->arena);
    arena_free(&memory->earlier_arena);
    table_free(&memory->earlier);
    table_free(&memory->loaded);
    table_free(&memory->new_folders);
}
