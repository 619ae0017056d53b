#include "os/job_control.h"

bool job_owns_terminal(void) {
    return true;
}

void job_suspend(void) {}
