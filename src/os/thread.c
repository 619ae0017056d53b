#include "os/thread.h"

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { WORKER_STACK_SIZE = 64 << 20, TRIES_BEFORE_SLEEPING = 200 };

struct Mutex {
    uv_mutex_t handle;
};

// Like running out of memory, this leaves no way to go on.
static _Noreturn void run_out_of(const char *resource) {
    (void)fprintf(stderr, "jtr: out of %s\n", resource);
    _Exit(2);
}

Mutex *mutex_new(void) {
    Mutex *mutex = malloc(sizeof(Mutex));
    if (!mutex || uv_mutex_init(&mutex->handle) != 0) run_out_of("memory");
    return mutex;
}

void mutex_delete(Mutex *mutex) {
    if (!mutex) return;
    uv_mutex_destroy(&mutex->handle);
    free(mutex);
}

void mutex_lock(Mutex *mutex) {
    // Most holders are done sooner than a thread can fall asleep and be woken.
    for (int tries = 0; tries < TRIES_BEFORE_SLEEPING; tries++) {
        if (uv_mutex_trylock(&mutex->handle) == 0) return;
    }
    uv_mutex_lock(&mutex->handle);
}

void mutex_unlock(Mutex *mutex) {
    uv_mutex_unlock(&mutex->handle);
}

size_t os_core_count(void) {
    return uv_available_parallelism();
}

typedef struct {
    uv_thread_t thread;
    void (*work)(void *context, size_t worker);
    void *context;
    size_t index;
} Worker;

static void run_worker(void *argument) {
    const Worker *worker = argument;
    worker->work(worker->context, worker->index);
}

void os_run_workers(size_t count, void (*work)(void *context, size_t worker), void *context) {
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_SIZE};
    ScopedArena scratch = {0};
    Worker *workers = arena_new_array(&scratch, Worker, count);
    size_t joined = 0;
    for (size_t i = 0; i < count; i++) {
        workers[i] = (Worker){.work = work, .context = context, .index = i};
        while (uv_thread_create_ex(&workers[i].thread, &options, run_worker, &workers[i]) != 0) {
            if (joined == i) run_out_of("threads");
            uv_thread_join(&workers[joined++].thread);
        }
    }
    while (joined < count) uv_thread_join(&workers[joined++].thread);
}
