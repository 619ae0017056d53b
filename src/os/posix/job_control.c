#include "os/job_control.h"

#include <signal.h>
#include <unistd.h>

bool job_owns_terminal(void) {
    pid_t owner = tcgetpgrp(STDIN_FILENO);
    return owner < 0 || owner == getpgrp();
}

bool job_ignores(int signal_number) {
    struct sigaction action = {0};
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void job_suspend(void) {
    (void)kill(0, SIGTSTP);
}
