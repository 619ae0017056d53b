// The ways in which a user or a terminal asks a program to stop: Ctrl-C, a hang-up, a termination.
#pragma once

#include <uv.h>

typedef struct InterruptWatch InterruptWatch;

// Calls back from the loop, once for each request. The watch does not keep the loop alive.
InterruptWatch *interrupt_watch_start(uv_loop_t *loop, void (*on_interrupt)(void *context),
                                      void *context);
// The loop must run once more to release it.
void interrupt_watch_stop(InterruptWatch *watch);

// Makes a write to a closed pipe fail with an error instead of ending the program.
void interrupt_ignore_broken_pipes(void);
