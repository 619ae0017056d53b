#include "os/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int descriptor_of(Stream stream) {
    return stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO;
}

bool terminal_is_attached(Stream stream) {
    return isatty(descriptor_of(stream)) == 1;
}

TerminalSize terminal_size(Stream stream) {
    struct winsize size = {0};
    (void)ioctl(descriptor_of(stream), TIOCGWINSZ, &size);
    return (TerminalSize){size.ws_col ? size.ws_col : 80, size.ws_row ? size.ws_row : 24};
}

StreamState terminal_write(Stream stream, Str text) {
    struct pollfd target = {.fd = descriptor_of(stream), .events = POLLOUT};
    while (text.len > 0) {
        ssize_t written = write(target.fd, text.ptr, text.len);
        if (written >= 0) {
            text = str_skip(text, (size_t)written);
        } else if (errno == EAGAIN) {
            // Another process that shares the pipe can have made it non-blocking.
            (void)poll(&target, 1, -1);
        } else if (errno != EINTR) {
            bool has_hung_up = errno == EPIPE || errno == ECONNRESET || errno == EIO;
            return has_hung_up ? STREAM_CLOSED : STREAM_FAILED;
        }
    }
    return STREAM_OPEN;
}

bool terminal_reader_is_gone(Stream stream) {
    struct pollfd target = {.fd = descriptor_of(stream), .events = POLLOUT};
    return poll(&target, 1, 0) == 1 && (target.revents & (POLLERR | POLLHUP)) != 0;
}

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
