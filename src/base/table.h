// Records that come and go, by a key that the table copies. The zero value is empty.
#pragma once

#include "base/map.h"

typedef struct {
    Arena arena;
    Map map;
} Table;

typedef Array(void *) RecordList;

// NULL when absent.
void *table_get(const Table *table, Str key);
// The key's record; a new one is zeroed. It stays where it is until it is removed.
void *table_add(Table *table, Str key, size_t record_size);
// For a table that serves as a set.
void table_add_key(Table *table, Str key);
Str table_key(const void *record);
void table_remove(Table *table, void *record);
// In no particular order. The list does not follow later changes.
RecordList table_records(Arena *out, const Table *table);
// Copies, in no particular order.
StrList table_keys(Arena *out, const Table *table);
// Leaves it empty.
void table_free(Table *table);

static inline size_t table_count(const Table *table) {
    return table->map.count;
}
