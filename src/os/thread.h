// Worker threads, and a lock for what they share.
#pragma once

#include <stddef.h>

typedef struct Mutex Mutex;

// Never NULL. A thread must not lock a mutex that it holds.
Mutex *mutex_new(void);
void mutex_delete(Mutex *mutex);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

// The cores that this process may use; at least 1.
size_t os_core_count(void);

// Calls `work` once for each worker from 0 to count - 1 and waits for all. Each gets a new thread
// with a 64 MiB stack; one that the system refuses a thread waits for an earlier one to finish.
void os_run_workers(size_t count, void (*work)(void *context, size_t worker), void *context);
