// The one container: a typed array that grows in an arena. The zero value is empty.
#pragma once

#include "base/arena.h"

#include <stdlib.h>

#define Array(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

static inline void *array_make_room(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t old_capacity = *capacity;
    *capacity = old_capacity ? old_capacity * 2 : 4;
    return arena_grow(arena, items, old_capacity * item_size, *capacity * item_size);
}

// The item is evaluated first, so it may itself push onto the same array.
#define array_push(arena, array, ...)                                                              \
    do {                                                                                           \
        __typeof__(*(array)->items) pushed_ = (__VA_ARGS__);                                       \
        if ((array)->count == (array)->capacity)                                                   \
            (array)->items = (__typeof__((array)->items))array_make_room(                          \
                (arena), (void *)(array)->items, &(array)->capacity, sizeof(pushed_));             \
        (array)->items[(array)->count++] = pushed_;                                                \
    } while (0)

// `more` is an array of the same items. It is evaluated many times.
#define array_append(arena, array, more)                                                           \
    do {                                                                                           \
        for (size_t appended_ = 0; appended_ < (more).count; appended_++)                          \
            array_push(arena, array, (more).items[appended_]);                                     \
    } while (0)

// qsort and bsearch must not be given the null pointer of an empty array.
#define array_sort(array, compare)                                                                 \
    ((array).count ? qsort((array).items, (array).count, sizeof(*(array).items), compare) : (void)0)
#define array_search(array, key, compare)                                                          \
    ((array).count ? bsearch(key, (array).items, (array).count, sizeof(*(array).items), compare)   \
                   : NULL)

#define array_last(array) ((array)->items[(array)->count - 1])
#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}
