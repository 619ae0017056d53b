// A fork of jtr that stands between it and each process that it starts. The supervisor ends the
// process's descendants when the process exits, when jtr asks, and when jtr dies in any way.
#pragma once

#include "os/posix/suspension.h"
#include "os/process_tree.h"

// What jtr writes to the line. Its end means that jtr is dead.
enum { SUPERVISOR_TERMINATE = 't', SUPERVISOR_KILL = 'k' };

// What the supervisor writes to the line before it exits.
typedef struct {
    int start_error; // an errno
    int wait_status;
} SupervisorReport;

// To be called straight after a fork, with all signals blocked. It must not allocate.
_Noreturn void supervise(const ProcessTreeOptions *options, int line, const int outputs[2],
                         Suspension suspension);
