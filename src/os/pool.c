#include "os/pool.h"

#include "base/arena.h"
#include "os/thread.h"

#include <stdlib.h>

typedef struct {
    Work *first;
    Work *last;
} Queue;

struct WorkPool {
    size_t worker_count;
    uv_thread_t joiner; // waits for the workers
    uv_async_t has_finished;
    size_t unfinished;
    bool is_closing;

    uv_mutex_t lock; // for all that follows
    uv_cond_t has_work;
    Queue urgent;
    Queue usual;
    Queue finished;
    bool is_stopped;
};

static void enqueue(Queue *queue, Work *work) {
    work->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = work;
    queue->last = work;
}

static Work *dequeue(Queue *queue) {
    Work *work = queue->first;
    if (work) queue->first = work->next;
    return work;
}

static void serve(void *context, size_t worker) {
    (void)worker;
    WorkPool *pool = context;
    uv_mutex_lock(&pool->lock);
    while (!pool->is_stopped) {
        Work *work = dequeue(pool->urgent.first ? &pool->urgent : &pool->usual);
        if (!work) {
            uv_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        uv_mutex_unlock(&pool->lock);
        work->run(work);
        uv_mutex_lock(&pool->lock);
        enqueue(&pool->finished, work);
        uv_async_send(&pool->has_finished);
    }
    uv_mutex_unlock(&pool->lock);
}

static void run_workers(void *context) {
    WorkPool *pool = context;
    os_run_workers(pool->worker_count, serve, pool);
}

static void on_closed(uv_handle_t *handle) {
    WorkPool *pool = handle->data;
    uv_cond_destroy(&pool->has_work);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}

static void stop_if_idle(WorkPool *pool) {
    if (!pool->is_closing || pool->unfinished > 0 || pool->is_stopped) return;
    uv_mutex_lock(&pool->lock);
    pool->is_stopped = true;
    uv_cond_broadcast(&pool->has_work);
    uv_mutex_unlock(&pool->lock);
    uv_thread_join(&pool->joiner);
    uv_close((uv_handle_t *)&pool->has_finished, on_closed);
}

static void on_finished(uv_async_t *handle) {
    WorkPool *pool = handle->data;
    uv_mutex_lock(&pool->lock);
    Queue finished = pool->finished;
    pool->finished = (Queue){0};
    uv_mutex_unlock(&pool->lock);
    for (Work *work; (work = dequeue(&finished)); pool->unfinished--) work->done(work);
    stop_if_idle(pool);
}

WorkPool *work_pool_start(uv_loop_t *loop, size_t worker_count) {
    WorkPool *pool = heap_alloc(sizeof(WorkPool));
    pool->worker_count = worker_count;
    if (uv_mutex_init(&pool->lock) != 0 || uv_cond_init(&pool->has_work) != 0 ||
        uv_async_init(loop, &pool->has_finished, on_finished) != 0) {
        free(pool);
        return NULL;
    }
    pool->has_finished.data = pool;
    if (uv_thread_create(&pool->joiner, run_workers, pool) == 0) return pool;
    uv_close((uv_handle_t *)&pool->has_finished, on_closed);
    return NULL;
}

void work_pool_submit(WorkPool *pool, Work *work, bool is_urgent) {
    pool->unfinished++;
    uv_mutex_lock(&pool->lock);
    enqueue(is_urgent ? &pool->urgent : &pool->usual, work);
    uv_cond_signal(&pool->has_work);
    uv_mutex_unlock(&pool->lock);
}

void work_pool_close(WorkPool *pool) {
    pool->is_closing = true;
    stop_if_idle(pool);
}
