#include "server/inner_records.h"

#include "base/path.h"
#include "engine/adoption.h"
#include "engine/search.h"
#include "os/stamp.h"
#include "server/folders.h"

enum { PLACED_AT_ONCE = 100 };

typedef struct {
    VerdictStore store;
    VerdictStore outer;
    StoreFollower follower;
    Map stamps; // of its slots when they were last adopted
} InnerRecord;

void inner_records_note(InnerRecords *inner, Str path) {
    Str folder = path_parent(path);
    if (map_get(&inner->folders, folder)) return;
    folder = str_copy(&inner->arena, folder);
    map_add_key(&inner->arena, &inner->folders, folder);
    array_push(&inner->arena, &inner->unplaced, folder);
}

static void place(InnerRecords *inner, const Server *server, Arena *scratch, Str folder) {
    Arena *arena = &inner->arena;
    const ServerFolder *home = folders_around(server, folder);
    if (!home) return;
    Str root = search_root_of(scratch, server->system, folder);
    if (path_is_inside(home->path, root) || !path_is_inside(root, home->path) ||
        map_get(&inner->records, root))
        return;
    root = str_copy(arena, root);
    InnerRecord *record = map_add(arena, &inner->records, root, sizeof(InnerRecord));
    record->store = verdict_store_of(arena, server->system, root);
    record->outer =
        verdict_store_of(arena, server->system, search_root_of(arena, server->system, home->path));
}

static void adopt_changes(Arena *arena, Arena *scratch, InnerRecord *record) {
    StrList slots = verdict_store_slots(scratch, &record->store);
    for (size_t i = 0; i < slots.count; i++) {
        Str slot = slots.items[i];
        uint64_t *known = map_get(&record->stamps, slot);
        uint64_t stamp = file_stamp(slot);
        if (known && *known == stamp && stamp != STAMP_NONE) continue;
        if (!known) known = map_add(arena, &record->stamps, str_copy(arena, slot), sizeof(stamp));
        *known = stamp;
        verdicts_adopt(&record->outer, &record->store, slot);
    }
}

void inner_records_poll(InnerRecords *inner, const Server *server) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < PLACED_AT_ONCE && inner->unplaced.count > 0; i++)
        place(inner, server, &scratch, inner->unplaced.items[--inner->unplaced.count]);
    StrList roots = map_keys(&scratch, &inner->records);
    for (size_t i = 0; i < roots.count; i++) {
        InnerRecord *record = map_get(&inner->records, roots.items[i]);
        if (verdict_store_has_changed(&record->store, &record->follower))
            adopt_changes(&inner->arena, &scratch, record);
    }
}

void inner_records_free(InnerRecords *inner) {
    arena_free(&inner->arena);
}
