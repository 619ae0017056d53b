// A hash table from borrowed strings to pointers, in an arena. The zero value is empty.
#pragma once

#include "base/str.h"

typedef struct {
    Str key;
    void *value;
    uint64_t hash; // 0 marks a free slot
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity;
} Map;

// NULL when absent.
void *map_get(const Map *map, Str key);
// The key's bytes must live as long as the map.
void map_put(Arena *arena, Map *map, Str key, void *value);
// The key's record. A new one is zeroed, and is put under a copy of the key.
void *map_add(Arena *arena, Map *map, Str key, size_t record_size);
void map_remove(Map *map, Str key);
// Sorted. They are the map's own.
StrList map_keys(Arena *out, const Map *map);
// For a map that serves as a set, which map_get can test. Returns whether the key was new.
bool map_add_key(Arena *arena, Map *map, Str key);
