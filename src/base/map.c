#include "base/map.h"

static uint64_t hash_of(Str key) {
    return str_hash(key) | (uint64_t)1 << 63;
}

static MapSlot *slot_for(const Map *map, Str key, uint64_t hash) {
    for (size_t at = hash;; at++) {
        MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->hash == 0 || (slot->hash == hash && str_eq(slot->key, key))) return slot;
    }
}

void *map_get(const Map *map, Str key) {
    return map->count ? slot_for(map, key, hash_of(key))->value : NULL;
}

static void grow(Arena *arena, Map *map) {
    Map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    larger.slots = arena_new_array(arena, MapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        MapSlot slot = map->slots[i];
        if (slot.hash) *slot_for(&larger, slot.key, slot.hash) = slot;
    }
    *map = larger;
}

void map_put(Arena *arena, Map *map, Str key, void *value) {
    if (map->count * 4 >= map->capacity * 3) grow(arena, map);
    uint64_t hash = hash_of(key);
    MapSlot *slot = slot_for(map, key, hash);
    if (slot->hash == 0) {
        *slot = (MapSlot){.key = key, .hash = hash};
        map->count++;
    }
    slot->value = value;
}

void *map_add(Arena *arena, Map *map, Str key, size_t record_size) {
    void *record = map_get(map, key);
    if (!record)
        map_put(arena, map, str_copy(arena, key), record = arena_alloc(arena, record_size));
    return record;
}

StrList map_keys(Arena *out, const Map *map) {
    StrList keys = {0};
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].hash) array_push(out, &keys, map->slots[i].key);
    }
    strlist_sort(keys);
    return keys;
}

bool map_add_key(Arena *arena, Map *map, Str key) {
    static char present;
    size_t count = map->count;
    map_put(arena, map, key, &present);
    return map->count > count;
}

// Later slots of the same cluster move back, so that no search stops short at the gap.
void map_remove(Map *map, Str key) {
    if (map->count == 0) return;
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot_for(map, key, hash_of(key)) - map->slots);
    if (map->slots[gap].hash == 0) return;
    for (size_t at = (gap + 1) & mask; map->slots[at].hash; at = (at + 1) & mask) {
        if (((at - map->slots[at].hash) & mask) < ((at - gap) & mask)) continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap] = (MapSlot){0};
    map->count--;
}
