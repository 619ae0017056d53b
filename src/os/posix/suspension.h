// Ctrl-Z reaches only jtr, since what it starts is in other sessions. This tells the supervisors.
#pragma once

// Two files that nobody else reads from. One of them is readable at a time.
typedef struct {
    int while_suspended;
    int while_running;
} Suspension;

// The same for every call, because a signal's handler is the whole process's. Both are -1 if they
// could not be made.
Suspension suspension_share(void);
