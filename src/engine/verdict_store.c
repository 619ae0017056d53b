#include "engine/verdict_store.h"

#include "base/path.h"
#include "os/cache.h"
#include "os/files.h"
#include "os/locked_file.h"
#include "os/writing.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 2, SLOT_NAME_LENGTH = 16, FEW_SLOTS = 50 };

// A writer renews the marker only once it is this old, so readers go on looking for longer.
static const int64_t MARKER_LIFE_NS = 300000000;
static const int64_t MARKER_DOUBT_NS = 400000000;
// A coarse file system can put a time this far ahead. Beyond that, the clock has been set back.
static const int64_t MOST_AHEAD_NS = 3000000000;

bool verdict_stores_can_be_written(const System *system) {
    ScopedArena scratch = {0};
    return system->cache_folder.len > 0 &&
           cache_write(path_child(&scratch, system->cache_folder, S("last-write")), S("."));
}

VerdictStore verdict_store_of(Arena *out, const System *system, Str root) {
    VerdictStore store = {.system = system, .root = root};
    if (system->cache_folder.len > 0)
        store.folder = str_format(out, "%.*s/verdicts/%016" PRIx64, STR_ARG(system->cache_folder),
                                  hash_combine(FORMAT_VERSION, str_hash(root)));
    return store;
}

Str verdict_store_slot(Arena *out, const VerdictStore *store, Str path) {
    if (store->folder.len == 0) return S("");
    return str_format(out, "%.*s/%016" PRIx64, STR_ARG(store->folder), str_hash(path));
}

StrList verdict_store_slots(Arena *out, const VerdictStore *store) {
    StrList slots = {0};
    if (store->folder.len == 0) return slots;
    const Host *host = store->system->host;
    FolderResult listing = host->read_folder(host, out, store->folder);
    for (size_t i = 0; i < listing.entries.count; i++) {
        Str name = listing.entries.items[i].name;
        if (name.len == SLOT_NAME_LENGTH)
            array_push(out, &slots, path_child(out, store->folder, name));
    }
    return slots;
}

FileVerdicts verdict_slot_read(Arena *out, Str slot) {
    LockedFile file;
    if (!locked_file_open(&file, slot, false)) return (FileVerdicts){0};
    Str entries = locked_file_read(file, out);
    locked_file_close(file);
    return verdict_file_unpack(out, entries);
}

static Str marker_of(Arena *out, const VerdictStore *store) {
    return path_child(out, store->folder, S("changed"));
}

static void mark_change(Arena *scratch, const VerdictStore *store) {
    Str marker = marker_of(scratch, store);
    int64_t marked_at = file_facts(marker).changed_at;
    int64_t age = files_now() - marked_at;
    if (age > MARKER_LIFE_NS || age < -MOST_AHEAD_NS) (void)cache_write(marker, S(""));
}

bool verdict_store_has_changed(const VerdictStore *store, StoreFollower *follower) {
    if (store->folder.len == 0) return false;
    ScopedArena scratch = {0};
    StoreFollower before = *follower;
    follower->looked_at = files_now();
    follower->marked_at = file_facts(marker_of(&scratch, store)).changed_at;
    return follower->marked_at != before.marked_at ||
           before.looked_at < follower->marked_at + MARKER_DOUBT_NS;
}

void verdict_store_append(const VerdictStore *store, Str path, Str entries) {
    ScopedArena scratch = {0};
    StrBuf text = {.arena = &scratch};
    verdict_file_add_path(&text, path);
    strbuf_add(&text, entries);
    LockedFile file;
    if (store->folder.len == 0 ||
        !locked_file_open(&file, verdict_store_slot(&scratch, store, path), true))
        return;
    locked_file_append(file, strbuf_str(&text));
    locked_file_close(file);
    mark_change(&scratch, store);
}

void verdict_store_update(const VerdictStore *store, Str path,
                          bool (*change)(void *context, Arena *arena, FileVerdicts *file),
                          void *context) {
    ScopedArena scratch = {0};
    LockedFile file;
    if (!locked_file_open(&file, verdict_store_slot(&scratch, store, path), false)) return;
    FileVerdicts verdicts = verdict_file_unpack(&scratch, locked_file_read(file, &scratch));
    verdicts.path = path;
    bool has_changed = change(context, &scratch, &verdicts);
    if (has_changed) locked_file_replace(file, verdict_file_pack(&scratch, &verdicts));
    locked_file_close(file);
    if (has_changed) mark_change(&scratch, store);
}

void verdict_store_prune(const VerdictStore *store, StrList present) {
    ScopedArena scratch = {0};
    StrList slots = verdict_store_slots(&scratch, store);
    if (slots.count > (2 * present.count) + FEW_SLOTS) return;
    Map known = {0};
    for (size_t i = 0; i < present.count; i++)
        map_add_key(&scratch, &known, verdict_store_slot(&scratch, store, present.items[i]));
    const Host *host = store->system->host;
    for (size_t i = 0; i < slots.count; i++) {
        if (map_get(&known, slots.items[i])) continue;
        ScopedArena own = {0};
        Str path = verdict_slot_read(&own, slots.items[i]).path;
        if (path.len == 0 || host->kind_of(host, path) != FILE_ABSENT) continue;
        file_remove(slots.items[i]);
        mark_change(&own, store);
    }
}
