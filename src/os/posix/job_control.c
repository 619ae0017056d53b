#include "os/job_control.h"

#include <signal.h>
#include <unistd.h>

bool job_owns_terminal(void) {
    pid_t owner = tcgetpgrp(STDIN_FILENO);
    return owner < 0 || owner == getpgrp();
}

void job_suspend(void) {
    (void)kill(0, SIGTSTP);
}
