// Growable arenas. Everything in one is released together; running out of memory ends the process.
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

// The zero value is an empty arena.
typedef struct {
    ArenaChunk *chunk;
    char *next;
    char *limit;
    size_t used; // bytes handed out since the last reset
} Arena;

// Aligned for any type, and not zeroed.
void *arena_alloc_raw(Arena *arena, size_t size);

// The same, but zeroed.
static inline void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

// Grows a block, in place when it is the latest one. The new part is not zeroed.
void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size);
// Releases everything, and keeps one chunk for reuse.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
// The type of a local arena that is freed when its block is left.
#define ScopedArena __attribute__((cleanup(arena_free))) Arena

// A zeroed block for what is too small or too short-lived for an arena. Release it with free.
void *heap_alloc(size_t size);

#define arena_new(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define arena_new_array(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (count)))
// Points to a copy of a variable or a compound literal. The comma drops `const` from its type.
#define arena_copy(arena, ...)                                                                     \
    ((__typeof__((void)0, __VA_ARGS__) *)memcpy(arena_alloc_raw((arena), sizeof(__VA_ARGS__)),     \
                                                &(__VA_ARGS__), sizeof(__VA_ARGS__)))
