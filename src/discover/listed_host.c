#include "discover/listed_host.h"

#include "base/map.h"
#include "base/path.h"
#include "discover/listings.h"
#include "os/files.h"
#include "os/thread.h"

#include <stdlib.h>

enum { MOST_LINKS = 8 };

typedef struct {
    Str path;
    FolderResult contents;
    uint32_t *spellings; // a word for each entry, with bits set by spelling_hash
} Listing;

// Where a path leads.
typedef struct {
    bool is_known;
    FileKind kind;
    const Listing *inside; // NULL unless it is a folder that was listed
    const Listing *around; // the real path is this folder and `name`, unless `inside` is set
    Str name;
} Place;

struct ListedHost {
    Host host;
    const Host *below;
    ListingCache *cache; // may be NULL
    Arena *arenas;       // one for each worker
    size_t worker_count;
    Mutex *lock; // for all that follows; `listings` needs it only while they are added
    Arena arena;
    Map listings;
    Map links; // the Place of each, by the address of its entry
};

// The hash is the same for names that differ only in case, which XXH3 would tell apart.
static uint32_t spelling_hash(Str name) {
    uint32_t hash = 0;
    for (size_t i = 0; i < name.len; i++) hash = hash * 31 + ((uint8_t)name.ptr[i] | 0x20U);
    return hash * 0x9E3779B1U;
}

static uint32_t *spelling_word(const Listing *listing, uint32_t hash) {
    return &listing->spellings[(uint64_t)hash * listing->contents.entries.count >> 32];
}

FolderResult listed_host_list(ListedHost *listed, size_t worker, Str folder) {
    Arena *arena = &listed->arenas[worker];
    FolderResult contents = listed->cache
                                ? listing_cache_read(listed->cache, arena, folder)
                                : listed->below->read_folder(listed->below, arena, folder);
    if (contents.error.code) return contents;
    Listing *listing = arena_new(arena, Listing);
    *listing = (Listing){str_copy(arena, folder), contents,
                         arena_new_array(arena, uint32_t, contents.entries.count + 1)};
    for (size_t i = 0; i < contents.entries.count; i++) {
        uint32_t hash = spelling_hash(contents.entries.items[i].name);
        *spelling_word(listing, hash) |= 1U << hash % 32;
    }
    mutex_lock(listed->lock);
    map_put(&listed->arena, &listed->listings, listing->path, listing);
    mutex_unlock(listed->lock);
    return contents;
}

// Some file systems ignore case, the form of accents or a dot at the end, or have names like
// `HELPER~1`. Only the system knows whether such a name stands for an entry.
static bool may_be_alias(Str name) {
    for (size_t i = 0; i < name.len; i++) {
        uint8_t byte = (uint8_t)name.ptr[i];
        if (byte >= '~' || byte == ':' || byte == '\\') return true;
    }
    return name.len == 0 || name.ptr[name.len - 1] == '.' || name.ptr[name.len - 1] == ' ';
}

static int compare_name(const void *name, const void *entry) {
    return str_compare(*(const Str *)name, ((const FolderEntry *)entry)->name);
}

static Place locate(ListedHost *listed, Str path, int links_left);

// After a link, `..` is not the folder that the text suggests.
static bool climbs_midway(Str target) {
    while (str_starts_with(target, S("../"))) target = str_skip(target, 3);
    return str_contains(target, S("/..")) || str_ends_with(target, S("/")) ||
           str_ends_with(target, S("/."));
}

static Place follow(ListedHost *listed, const Listing *folder, const FolderEntry *link,
                    int links_left) {
    Str key = {(const char *)&link, sizeof(const FolderEntry *)};
    mutex_lock(listed->lock);
    Place *known = map_get(&listed->links, key);
    mutex_unlock(listed->lock);
    if (known) return *known;
    if (links_left == 0) return (Place){0};

    Arena scratch = {0};
    Str target = file_link_target(&scratch, path_child(&scratch, folder->path, link->name));
    Place place = {0};
    if (target.len > 0 && !climbs_midway(target))
        place = locate(listed, path_resolve(&scratch, folder->path, target), links_left - 1);
    arena_free(&scratch);

    mutex_lock(listed->lock);
    known = arena_new(&listed->arena, Place);
    *known = place;
    map_put(&listed->arena, &listed->links, str_copy(&listed->arena, key), known);
    mutex_unlock(listed->lock);
    return place;
}

static Place locate_in(ListedHost *listed, const Listing *folder, Str name, int links_left) {
    uint32_t hash = spelling_hash(name);
    if (!(*spelling_word(folder, hash) & 1U << hash % 32))
        return (Place){.is_known = !may_be_alias(name), .kind = FILE_ABSENT};
    const FolderEntry *entry =
        bsearch(&name, folder->contents.entries.items, folder->contents.entries.count,
                sizeof(FolderEntry), compare_name);
    if (!entry) return (Place){0};
    if (entry->is_link) return follow(listed, folder, entry, links_left);
    Place place = {true, entry->kind, .around = folder, .name = entry->name};
    if (entry->kind != FILE_FOLDER) return place;
    Arena scratch = {0};
    place.inside = map_get(&listed->listings, path_child(&scratch, folder->path, name));
    arena_free(&scratch);
    return place;
}

// Down from the nearest folder above it that was listed.
static Place locate(ListedHost *listed, Str path, int links_left) {
    if (listed->listings.count == 0 || !path_is_absolute(path)) return (Place){0};
    Str above = path;
    Place place = {true, FILE_FOLDER, .inside = NULL};
    while (!place.inside && !path_is_root(above)) {
        above = path_parent(above);
        place.inside = map_get(&listed->listings, above);
    }
    if (!place.inside) {
        place.inside = map_get(&listed->listings, path);
        place.is_known = place.inside != NULL;
        return place;
    }
    Str rest = str_skip(path, above.len + !path_is_root(above));
    if (str_ends_with(rest, S("/"))) return (Place){0};
    while (rest.len > 0 && place.is_known) {
        if (place.kind != FILE_FOLDER) return (Place){.is_known = true, .kind = FILE_ABSENT};
        if (!place.inside) return (Place){0};
        place = locate_in(listed, place.inside, str_cut(&rest, '/'), links_left);
    }
    return place;
}

static const Host *below(const Host *host) {
    return ((const ListedHost *)host)->below;
}

static FileKind kind_of(const Host *host, Str path) {
    Place place = locate((ListedHost *)host, path, MOST_LINKS);
    return place.is_known ? place.kind : below(host)->kind_of(below(host), path);
}

static Str real_path(const Host *host, Arena *out, Str path) {
    Place place = locate((ListedHost *)host, path, MOST_LINKS);
    if (!place.is_known) return below(host)->real_path(below(host), out, path);
    if (place.inside) return str_copy(out, place.inside->path);
    return place.around ? path_child(out, place.around->path, place.name) : S("");
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    return below(host)->read_file(below(host), out, path);
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    return below(host)->read_folder(below(host), out, path);
}

static Str variable(const Host *host, Arena *out, Str name) {
    return below(host)->variable(below(host), out, name);
}

ListedHost *listed_host_new(const Host *below, size_t worker_count) {
    ListedHost *listed = heap_alloc(sizeof(ListedHost));
    *listed = (ListedHost){.host = {read_file, read_folder, kind_of, real_path, variable},
                           .below = below,
                           .worker_count = worker_count,
                           .lock = mutex_new()};
    listed->arenas = arena_new_array(&listed->arena, Arena, listed->worker_count);
    return listed;
}

void listed_host_use_cache(ListedHost *listed, Str cache_folder, Str root) {
    listed->cache = listing_cache_open(listed->below, cache_folder, root);
}

void listed_host_delete(ListedHost *listed) {
    listing_cache_close(listed->cache);
    for (size_t i = 0; i < listed->worker_count; i++) arena_free(&listed->arenas[i]);
    mutex_delete(listed->lock);
    arena_free(&listed->arena);
    free(listed);
}

size_t listed_host_worker_count(const ListedHost *listed) {
    return listed->worker_count;
}

const Host *listed_host_get(const ListedHost *listed) {
    return &listed->host;
}
