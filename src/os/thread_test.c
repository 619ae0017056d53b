#include "base/check_testing.h"
#include "os/thread.h"

enum { WORKERS = 4, TURNS = 10000, LARGE_FRAME = 24 << 20 };

typedef struct {
    Mutex *mutex;
    size_t total;
} Sum;

static void add_own_number(void *context, size_t worker) {
    Sum *sum = context;
    volatile char frame[LARGE_FRAME]; // more than a default stack holds
    frame[0] = (char)(worker + 1);
    for (int turn = 0; turn < TURNS; turn++) {
        mutex_lock(sum->mutex);
        sum->total += (size_t)frame[0];
        mutex_unlock(sum->mutex);
    }
}

UNIT_TEST(runs_each_worker_once_on_a_deep_stack) {
    Sum sum = {.mutex = mutex_new()};
    os_run_workers(WORKERS, add_own_number, &sum);
    mutex_delete(sum.mutex);
    assert_int_equal(sum.total, (1 + 2 + 3 + 4) * TURNS);
}
