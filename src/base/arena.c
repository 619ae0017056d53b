#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_POISONS)
// Without this, ASan would see a chunk as one block and miss overruns inside it.
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static size_t padded(size_t size) {
    return (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->chunk = chunk;
    arena->next = chunk->bytes;
    arena->limit = chunk->bytes + chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
}

static _Noreturn void run_out_of_memory(void) {
    (void)fputs("jtr: out of memory\n", stderr);
    _Exit(2);
}

void *heap_alloc(size_t size) {
    void *block = calloc(1, size ? size : 1);
    if (!block) run_out_of_memory();
    return block;
}

static void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->chunk ? arena->chunk->size * 2 : SMALLEST_CHUNK;
    if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
    if (size < needed) size = needed;
    ArenaChunk *chunk = size < SIZE_MAX / 2 ? malloc(sizeof(ArenaChunk) + size) : NULL;
    if (!chunk) run_out_of_memory();
    chunk->previous = arena->chunk;
    chunk->size = size;
    use_chunk(arena, chunk);
}

void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t taken = size < SIZE_MAX / 2 ? padded(size) : size;
    if (!arena->chunk || taken > (size_t)(arena->limit - arena->next)) add_chunk(arena, taken);
    void *block = arena->next;
    arena->next += taken;
    arena->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size) {
    char *start = block;
    if (start && start + padded(old_size) == arena->next && new_size < SIZE_MAX / 2 &&
        padded(new_size) <= (size_t)(arena->limit - start)) {
        arena->used += padded(new_size) - padded(old_size);
        arena->next = start + padded(new_size);
        ASAN_UNPOISON_MEMORY_REGION(block, new_size);
        return block;
    }
    void *moved = arena_alloc_raw(arena, new_size);
    if (start) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    return moved;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void arena_reset(Arena *arena) {
    ArenaChunk *kept = arena->chunk;
    if (!kept || kept->size > LARGEST_CHUNK) {
        arena_free(arena);
        return;
    }
    free_chunks(kept->previous);
    kept->previous = NULL;
    arena->used = 0;
    use_chunk(arena, kept);
}

void arena_free(Arena *arena) {
    ArenaChunk *chunk = arena->chunk;
    *arena = (Arena){0}; // first, because the Arena may lie in one of its own chunks
    free_chunks(chunk);
}
