// The file holds the entries, and then their facts.
#include "discover/cache.h"

#include "base/map.h"
#include "base/path.h"
#include "discover/store_file.h"

// Loading this many bytes takes about as long as reading a test file.
enum { WORTH_LOADING_PER_FILE = 128 << 10, ALWAYS_WORTH_LOADING = 1 << 20 };

struct TreeCache {
    Arena arena;
    const Host *host;
    StoreFile file;
    FactBook *facts;
    CacheEntry *entries;
    size_t count;
    Map by_path;
};

// Frameworks are stored by their place in the registry, from 1.
static size_t number_of_framework(const Framework *framework) {
    for (size_t i = 0; frameworks[i]; i++) {
        if (frameworks[i] == framework) return i + 1;
    }
    return 0;
}

static const Framework *framework_of_number(uint64_t number) {
    for (size_t i = 0; frameworks[i]; i++) {
        if (i + 1 == number) return frameworks[i];
    }
    return NULL;
}

static void unpack_entries(TreeCache *cache, Unpacker *in) {
    cache->count = unpack_count(in);
    cache->entries = arena_new_array(&cache->arena, CacheEntry, cache->count);
    for (size_t i = 0; i < cache->count; i++) {
        CacheEntry *entry = &cache->entries[i];
        entry->path = unpack_text(in);
        entry->imported = framework_of_number(unpack_number(in));
        entry->assignment = unpack_digest(in);
        entry->facts = unpack_text(in);
        entry->tree = unpack_text(in);
        map_put(&cache->arena, &cache->by_path, entry->path, entry);
    }
}

static void load(TreeCache *cache) {
    Unpacker in = store_file_read(&cache->arena, cache->file);
    unpack_entries(cache, &in);
    fact_book_unpack(cache->facts, &in);
    if (!in.has_failed) return;
    cache->count = 0;
    cache->by_path = (Map){0};
}

TreeCache *tree_cache_open(const Host *host, Str cache_folder, Str root, size_t file_count) {
    Arena arena = {0};
    TreeCache *cache = arena_new(&arena, TreeCache);
    *cache = (TreeCache){.arena = arena, .host = host, .facts = fact_book_new(host)};
    cache->file = store_file_find(&cache->arena, cache_folder, "trees", root);
    size_t size = cache->file.size;
    if (size > ALWAYS_WORTH_LOADING && size / WORTH_LOADING_PER_FILE > file_count) {
        tree_cache_close(cache);
        return NULL;
    }
    load(cache);
    return cache;
}

void tree_cache_close(TreeCache *cache) {
    if (!cache) return;
    fact_book_delete(cache->facts);
    arena_free(&cache->arena);
}

FactBook *tree_cache_facts(TreeCache *cache) {
    return cache->facts;
}

// A list of facts is packed as steps from one number to the next, with the sign in the lowest bit.
static void pack_fact(StrBuf *out, uint32_t *latest, uint32_t fact) {
    bool is_back = fact < *latest;
    pack_number(out, (uint64_t)(is_back ? *latest - fact : fact - *latest) << 1 | is_back);
    *latest = fact;
}

static uint32_t unpack_fact(Unpacker *in, uint32_t *latest) {
    uint64_t step = unpack_number(in);
    *latest = step & 1 ? *latest - (uint32_t)(step >> 1) : *latest + (uint32_t)(step >> 1);
    return *latest;
}

const CacheEntry *tree_cache_find(TreeCache *cache, Str path) {
    const CacheEntry *entry = map_get(&cache->by_path, path);
    if (!entry) return NULL;
    uint32_t latest = 0;
    Arena scratch = {0};
    bool holds = true;
    for (Unpacker in = {.rest = entry->facts}; holds && in.rest.len > 0;)
        holds = fact_holds(cache->facts, &scratch, unpack_fact(&in, &latest));
    arena_free(&scratch);
    return holds ? entry : NULL;
}

StrList tree_cache_inputs(const TreeCache *cache, Arena *out, const CacheEntry *entry) {
    FactList facts = {0};
    uint32_t latest = 0;
    for (Unpacker in = {.rest = entry->facts}; in.rest.len > 0;)
        array_push(out, &facts, unpack_fact(&in, &latest));
    StrList subjects = fact_subjects(cache->facts, out, facts);
    StrList paths = {0};
    for (size_t i = 0; i < subjects.count; i++) {
        if (path_is_absolute(subjects.items[i])) array_push(out, &paths, subjects.items[i]);
    }
    return paths;
}

void cache_entry_fill(CacheEntry *entry, Arena *out, Arena *scratch, FactList facts,
                      const TestFile *file) {
    StrBuf packed = {.arena = scratch};
    uint32_t latest = 0;
    for (size_t i = 0; i < facts.count; i++) pack_fact(&packed, &latest, facts.items[i]);
    entry->facts = str_copy(out, strbuf_str(&packed));
    packed.len = 0;
    if (file) pack_tree(&packed, file);
    entry->tree = str_copy(out, strbuf_str(&packed));
}

static void pack_entry(TreeCache *cache, StrBuf *out, StrBuf *facts, const CacheEntry *entry) {
    facts->len = 0;
    uint32_t latest_read = 0;
    uint32_t latest_written = 0;
    for (Unpacker in = {.rest = entry->facts}; in.rest.len > 0;)
        pack_fact(facts, &latest_written, fact_keep(cache->facts, unpack_fact(&in, &latest_read)));
    pack_text(out, entry->path);
    pack_number(out, number_of_framework(entry->imported));
    pack_digest(out, entry->assignment);
    pack_text(out, strbuf_str(facts));
    pack_text(out, entry->tree);
}

static StrBuf pack_file(TreeCache *cache, Arena *out, CacheEntryList entries) {
    // A generous capacity saves moving the buffer as it grows, and untouched pages cost nothing.
    StrBuf file = {.arena = out, .capacity = 1};
    for (size_t i = 0; i < entries.count; i++) {
        const CacheEntry *entry = entries.items[i];
        file.capacity += 2 * (entry->path.len + entry->facts.len + entry->tree.len);
    }
    file.ptr = arena_alloc_raw(out, file.capacity);
    store_file_begin(&file, cache->file);
    pack_number(&file, entries.count);
    StrBuf facts = {.arena = out};
    for (size_t i = 0; i < entries.count; i++) pack_entry(cache, &file, &facts, entries.items[i]);
    fact_book_pack_kept(cache->facts, &file);
    return file;
}

static bool is_covered(const Map *targets, Str path) {
    for (; !map_get(targets, path); path = path_parent(path)) {
        if (str_eq(path, path_parent(path))) return false;
    }
    return true;
}

// `found`, and the old entries that the scan had no reason to see.
static CacheEntryList merge(const TreeCache *cache, Arena *out, StrList targets,
                            CacheEntryList found) {
    CacheEntryList entries = {0};
    Map covered = {0};
    for (size_t i = 0; i < targets.count; i++) map_add_key(out, &covered, targets.items[i]);
    array_append(out, &entries, found);
    if (map_get(&covered, cache->file.root) && targets.count == 1) return entries;
    for (size_t i = 0; i < cache->count; i++) {
        if (!is_covered(&covered, cache->entries[i].path))
            array_push(out, &entries, &cache->entries[i]);
    }
    return entries;
}

static bool is_old(const TreeCache *cache, const CacheEntry *entry) {
    return (uintptr_t)entry - (uintptr_t)cache->entries < cache->count * sizeof(CacheEntry);
}

static bool has_changed(const TreeCache *cache, CacheEntryList entries) {
    if (entries.count != cache->count || fact_book_has_new_stamps(cache->facts)) return true;
    for (size_t i = 0; i < entries.count; i++) {
        if (!is_old(cache, entries.items[i])) return true;
    }
    return false;
}

void tree_cache_save(TreeCache *cache, StrList targets, CacheEntryList found) {
    Arena scratch = {0};
    CacheEntryList entries = merge(cache, &scratch, targets, found);
    if (has_changed(cache, entries)) {
        StrBuf text = pack_file(cache, &scratch, entries);
        store_file_write(cache->host, cache->file, &text);
    }
    arena_free(&scratch);
    fact_book_delete(cache->facts);
    cache->facts = NULL;
}
