#include "eval/interpreter.h"

enum { LONGEST_UNINDEXED = 12 };

Property *properties_find(const Properties *properties, Str key) {
    if (!(properties->key_bits & str_bit(key))) return NULL;
    if (properties->index.count) return map_get(&properties->index, key);
    for (size_t i = 0; i < properties->list.count; i++) {
        if (str_eq(properties->list.items[i]->key, key)) return properties->list.items[i];
    }
    return NULL;
}

Property *properties_define(Eval *eval, Properties *properties, Str key, Value value) {
    note_new_value(eval, value);
    Property *property = properties_find(properties, key);
    if (!property) {
        property = arena_new(eval->arena, Property);
        property->key = key;
        properties->key_bits |= str_bit(key);
        array_push(eval->arena, &properties->list, property);
        if (properties->index.count) {
            map_put(eval->arena, &properties->index, key, property);
        } else if (properties->list.count > LONGEST_UNINDEXED) {
            for (size_t i = 0; i < properties->list.count; i++) {
                map_put(eval->arena, &properties->index, properties->list.items[i]->key,
                        properties->list.items[i]);
            }
        }
    }
    property->value = value;
    property->flags = 0;
    property->born = eval->clock;
    return property;
}

void properties_remove(Eval *eval, Properties *properties, Str key) {
    size_t kept = 0;
    for (size_t i = 0; i < properties->list.count; i++) {
        Property *property = properties->list.items[i];
        if (!str_eq(property->key, key)) properties->list.items[kept++] = property;
    }
    eval->steps += kept;
    properties->list.count = kept;
    if (properties->index.count) map_put(eval->arena, &properties->index, key, NULL);
}
