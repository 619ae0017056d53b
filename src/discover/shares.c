#include "discover/shares.h"

Shares shares_new(Arena *out, size_t job_count, size_t worker_count) {
    Shares shares = {arena_new_array(out, Share, worker_count), worker_count};
    for (size_t i = 0; i < worker_count; i++) {
        atomic_init(&shares.items[i].next, job_count * i / worker_count);
        shares.items[i].end = job_count * (i + 1) / worker_count;
    }
    return shares;
}

bool shares_take(const Shares *shares, size_t worker, size_t *job) {
    for (size_t i = 0; i < shares->count; i++) {
        Share *share = &shares->items[(worker + i) % shares->count];
        if (atomic_load(&share->next) >= share->end) continue;
        *job = atomic_fetch_add(&share->next, 1);
        if (*job < share->end) return true;
    }
    return false;
}
