#include "base/table.h"

#include <stdlib.h>

// One block holds this, the record, and the key's bytes.
typedef union {
    Str key;
    max_align_t alignment;
} Header;

void *table_get(const Table *table, Str key) {
    return map_get(&table->map, key);
}

void *table_add(Table *table, Str key, size_t record_size) {
    void *known = table_get(table, key);
    if (known) return known;
    Header *header = heap_alloc(sizeof(Header) + record_size + key.len + 1);
    char *record = (char *)(header + 1);
    if (key.len > 0) memcpy(record + record_size, key.ptr, key.len);
    header->key = (Str){record + record_size, key.len};
    map_put(&table->arena, &table->map, header->key, record);
    return record;
}

void table_add_key(Table *table, Str key) {
    (void)table_add(table, key, 0);
}

Str table_key(const void *record) {
    return ((const Header *)record - 1)->key;
}

void table_remove(Table *table, void *record) {
    map_remove(&table->map, table_key(record));
    free((Header *)record - 1);
}

RecordList table_records(Arena *out, const Table *table) {
    RecordList records = {0};
    for (size_t i = 0; records.count < table->map.count; i++) {
        if (table->map.slots[i].hash) array_push(out, &records, table->map.slots[i].value);
    }
    return records;
}

StrList table_keys(Arena *out, const Table *table) {
    StrList keys = {0};
    strlist_add_copies(out, &keys, map_keys(out, &table->map));
    return keys;
}

void table_free(Table *table) {
    for (size_t i = 0; i < table->map.capacity; i++) {
        if (table->map.slots[i].hash) free((Header *)table->map.slots[i].value - 1);
    }
    arena_free(&table->arena);
    table->map = (Map){0};
}
