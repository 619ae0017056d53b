#include "discover/listings.h"

#include "base/map.h"
#include "discover/store_file.h"
#include "os/stamp.h"
#include "os/thread.h"

typedef struct {
    Str path;
    uint64_t stamp;
    Str entries; // packed
    bool is_used;
} Listing;

struct ListingCache {
    const Host *host;
    StoreFile file;
    uint64_t device;
    Listing *old;
    size_t old_count;
    Map by_path;
    Mutex *lock; // for all that follows
    Arena arena;
    Array(Listing) added;
};

static void load(ListingCache *cache) {
    Unpacker in = store_file_read(&cache->arena, cache->file);
    cache->old_count = unpack_count(&in);
    cache->old = arena_new_array(&cache->arena, Listing, cache->old_count);
    for (size_t i = 0; i < cache->old_count; i++) {
        Listing *listing = &cache->old[i];
        listing->path = unpack_text(&in);
        listing->stamp = unpack_digest(&in);
        listing->entries = unpack_text(&in);
        map_put(&cache->arena, &cache->by_path, listing->path, listing);
    }
}

ListingCache *listing_cache_open(const Host *host, Str cache_folder, Str root) {
    uint64_t device;
    if (!folder_stamps_work(root, &device)) return NULL;
    Arena arena = {0};
    ListingCache *cache = arena_new(&arena, ListingCache);
    *cache = (ListingCache){host, .device = device, .lock = mutex_new(), .arena = arena};
    cache->file = store_file_find(&cache->arena, cache_folder, "folders", root);
    load(cache);
    return cache;
}

static Str pack_entries(Arena *out, FolderResult folder) {
    StrBuf packed = {.arena = out};
    pack_number(&packed, folder.entries.count);
    for (size_t i = 0; i < folder.entries.count; i++) {
        FolderEntry entry = folder.entries.items[i];
        pack_text(&packed, entry.name);
        pack_number(&packed, (uint64_t)entry.kind << 1 | entry.is_link);
    }
    return strbuf_str(&packed);
}

static FolderResult unpack_entries(Arena *out, Str packed) {
    Unpacker in = {.rest = packed};
    FolderResult folder = {0};
    folder.entries.count = folder.entries.capacity = unpack_count(&in);
    folder.entries.items = arena_new_array(out, FolderEntry, folder.entries.count);
    for (size_t i = 0; i < folder.entries.count; i++) {
        Str name = unpack_text(&in);
        uint64_t bits = unpack_number(&in);
        folder.entries.items[i] = (FolderEntry){name, (FileKind)(bits >> 1), bits & 1};
    }
    return folder;
}

// The stamp comes first: a change during the reading then shows as a new stamp.
FolderResult listing_cache_read(ListingCache *cache, Arena *out, Str folder) {
    uint64_t stamp = folder_stamp(folder, cache->device);
    Listing *old = map_get(&cache->by_path, folder);
    if (old && stamp != STAMP_NONE && stamp == old->stamp) {
        old->is_used = true;
        return unpack_entries(out, old->entries);
    }
    FolderResult result = cache->host->read_folder(cache->host, out, folder);
    if (stamp == STAMP_NONE || result.error.code) return result;
    Listing listing = {str_copy(out, folder), stamp, pack_entries(out, result), .is_used = true};
    mutex_lock(cache->lock);
    array_push(&cache->arena, &cache->added, listing);
    mutex_unlock(cache->lock);
    return result;
}

static void save(ListingCache *cache) {
    for (size_t i = 0; i < cache->old_count; i++) {
        if (cache->old[i].is_used) array_push(&cache->arena, &cache->added, cache->old[i]);
    }
    StrBuf text = {.arena = &cache->arena};
    store_file_begin(&text, cache->file);
    pack_number(&text, cache->added.count);
    for (size_t i = 0; i < cache->added.count; i++) {
        pack_text(&text, cache->added.items[i].path);
        pack_digest(&text, cache->added.items[i].stamp);
        pack_text(&text, cache->added.items[i].entries);
    }
    store_file_write(cache->host, cache->file, &text);
}

void listing_cache_close(ListingCache *cache) {
    if (!cache) return;
    if (cache->added.count > 0) save(cache);
    mutex_delete(cache->lock);
    arena_free(&cache->arena);
}
