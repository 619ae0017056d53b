#include "os/job_control.h"

bool job_owns_terminal(void) {
    return true;
}

bool job_ignores(int signal_number) {
    (void)signal_number;
    return false;
}

void job_suspend(void) {}
