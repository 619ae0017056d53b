// Deals sorted files out to workers. Each starts on a stretch of its own, because neighbours import
// the same modules and every worker has to read those for itself. Then it helps with the others.
#pragma once

#include "base/arena.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_size_t next;
    size_t end;
} Share;

typedef struct {
    Share *items;
    size_t count;
} Shares;

Shares shares_new(Arena *out, size_t job_count, size_t worker_count);
// False once every job has been taken.
bool shares_take(const Shares *shares, size_t worker, size_t *job);
