// Worker threads for a loop that must stay responsive.
#pragma once

#include <stdbool.h>
#include <uv.h>

// The first member of its owner, which keeps it alive until `done`.
typedef struct Work Work;
struct Work {
    void (*run)(Work *work);  // on a worker, with the stack of os_run_workers
    void (*done)(Work *work); // afterwards, from the loop
    Work *next;
};

typedef struct WorkPool WorkPool;

// NULL when the system has no thread to give.
WorkPool *work_pool_start(uv_loop_t *loop, size_t worker_count);
// Urgent work goes before all that is not.
void work_pool_submit(WorkPool *pool, Work *work, bool is_urgent);
// The pool frees itself once all work is done. Nothing more may be submitted.
void work_pool_close(WorkPool *pool);
