#include "ci/shard.h"

#include <stdlib.h>

// Loading a file costs something, however quick its tests are.
enum { LOAD_MS = 100 };

typedef struct {
    Str path;
    int64_t weight; // -1 while it is not known
} Item;

static int heaviest_first(const void *left, const void *right) {
    const Item *a = left;
    const Item *b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return str_compare(a->path, b->path);
}

// A file without a time counts as the median of the others.
static Item *weigh(Arena *out, StrList paths, const Timings *timings) {
    Item *items = arena_new_array(out, Item, paths.count + 1);
    size_t known = 0;
    for (size_t i = 0; i < paths.count; i++) {
        items[i] = (Item){paths.items[i], timings_get(timings, paths.items[i])};
        known += items[i].weight >= 0;
    }
    qsort(items, paths.count, sizeof(Item), heaviest_first);
    for (size_t i = known; i < paths.count; i++)
        items[i].weight = known ? items[known / 2].weight : 0;
    qsort(items, paths.count, sizeof(Item), heaviest_first);
    return items;
}

StrList shard_share(Arena *out, Shard shard, StrList paths, const Timings *timings) {
    const Item *items = weigh(out, paths, timings);
    int64_t *loads = arena_new_array(out, int64_t, shard.count);
    StrList share = {0};
    for (size_t i = 0; i < paths.count; i++) {
        size_t lightest = 0;
        for (size_t other = 1; other < shard.count; other++) {
            if (loads[other] < loads[lightest]) lightest = other;
        }
        loads[lightest] += items[i].weight + LOAD_MS;
        if (lightest + 1 == shard.number) array_push(out, &share, items[i].path);
    }
    return share;
}

// This is FNV-1a, because str_hash is free to differ between platforms and releases.
bool shard_has_path(Shard shard, Str path) {
    uint64_t hash = 2166136261U;
    for (size_t i = 0; i < path.len; i++)
        hash = ((hash ^ (unsigned char)path.ptr[i]) * 16777619U) & UINT32_MAX;
    return (hash ^ (hash >> 16)) % shard.count + 1 == shard.number;
}

Str shard_explain_nothing(void) {
    return S("This shard has nothing to run: the others have all the files.");
}
