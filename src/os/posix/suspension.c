#include "os/posix/suspension.h"

#include "os/terminal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>
#include <uv.h>

// The ends of a socket, with one byte that waits at either.
static Suspension shared = {-1, -1};

static void pass_byte_from(int end) {
    char byte = 0;
    (void)!read(end, &byte, 1);
    (void)!write(end, &byte, 1);
}

// This runs as a signal handler, because the loop may be blocked on a pager that Ctrl-Z stopped.
static void suspend(int signal_number) {
    int error = errno;
    pass_byte_from(shared.while_running);
    struct sigaction own;
    sigaction(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, &own);
    // The signal is unblocked by hand, because TSan ignores SA_NODEFER.
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(signal_number);
    sigaction(signal_number, &own, NULL);
    pass_byte_from(shared.while_suspended);
    errno = error;
}

static void set_up(void) {
    int ends[2];
    if (uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE) < 0) return;
    shared = (Suspension){ends[0], ends[1]};
    pass_byte_from(shared.while_suspended);
    struct sigaction action = {.sa_handler = suspend, .sa_flags = SA_RESTART};
    if (!job_ignores(SIGTSTP)) sigaction(SIGTSTP, &action, NULL);
}

Suspension suspension_share(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, set_up);
    return shared;
}
