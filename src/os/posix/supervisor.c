#include "os/posix/supervisor.h"

#include "os/posix/process_list.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

// NOLINTNEXTLINE(readability-redundant-declaration): macOS has it in no header.
extern char **environ;

enum {
    LINE = 3,
    FIRST_FREE_FILE = 4,
    // Together well under the five seconds that docs/reliability.md promises.
    ORPHAN_GRACE_MS = 1500,
    KILL_PATIENCE_MS = 2000, // a process of another user cannot be killed
    KILL_ROUND_MS = 20,
    FOR_EVER = -1,
};

typedef struct {
    Str mark;
    pid_t leader; // it is reaped last, so its id and its group's cannot be given to a stranger
    bool adopts_orphans;
} Supervisor;

// jtr's other files would keep pipes open, locks held, and other supervisors' lines from ending.
static void close_if_other(void *context, int file) {
    (void)context;
    if (file >= FIRST_FREE_FILE) close(file);
}

static void arrange_files(int line, const int outputs[2]) {
    int wanted[] = {open("/dev/null", O_RDWR), outputs[0], outputs[1], line};
    for (int i = 0; i <= LINE; i++) wanted[i] = fcntl(wanted[i], F_DUPFD, FIRST_FREE_FILE);
    for (int i = 0; i <= LINE; i++) dup2(wanted[i], i);
    fcntl(LINE, F_SETFD, FD_CLOEXEC);
    process_list_own_files(close_if_other, NULL);
}

// Returns whether descendants that lose their parent become this process's children.
static bool become_supervisor(void) {
    setsid();
#ifdef __linux__
    prctl(PR_SET_NAME, "test-supervisor"); // so that `killall -9 jtr` spares it
    return prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L) == 0;
#else
    return false;
#endif
}

static _Noreturn void become_leader(const ProcessTreeOptions *options, int error_pipe) {
    setsid();
    for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    environ = options->environment; // execvp searches its PATH
    if (chdir(options->cwd) == 0) execvp(options->argv[0], options->argv);
    int error = errno;
    (void)!write(error_pipe, &error, sizeof(error));
    _exit(127);
}

// Returns an errno.
static int start_leader(Supervisor *supervisor, const ProcessTreeOptions *options) {
    int error_pipe[2];
    if (pipe(error_pipe) != 0) return errno;
    for (int i = 0; i < 2; i++) fcntl(error_pipe[i], F_SETFD, FD_CLOEXEC);
    supervisor->leader = fork();
    if (supervisor->leader == 0) become_leader(options, error_pipe[1]);
    int error = supervisor->leader < 0 ? errno : 0;
    close(error_pipe[1]);
    (void)!read(error_pipe[0], &error, sizeof(error));
    close(error_pipe[0]);
    dup2(STDIN_FILENO, STDOUT_FILENO);
    dup2(STDIN_FILENO, STDERR_FILENO);
    return error;
}

static void wake(int signal_number) {
    (void)signal_number;
}

// Returns when a child has exited, the time is up, or the line can be read, and then is true.
static bool await(bool listens, int64_t timeout_ms) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    fd_set readable;
    FD_ZERO(&readable);
    if (listens) FD_SET(LINE, &readable);
    struct timespec timeout = {(time_t)(timeout_ms / 1000), (long)(timeout_ms % 1000) * 1000000};
    return pselect(LINE + 1, &readable, NULL, NULL, timeout_ms < 0 ? NULL : &timeout, &blocked) > 0;
}

static int64_t now_ms(void) {
    return (int64_t)(uv_hrtime() / 1000000);
}

// The id of a fitting child that has exited, 0 if all still run, and -1 if there is none.
static pid_t peek(idtype_t kind, pid_t pid) {
    siginfo_t info = {0};
    return waitid(kind, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : -1;
}

typedef struct {
    pid_t spared_group;
    int number;
} Signalling;

// Only children are signalled, because until it is reaped a child's id stays its own.
static void signal_if_child(void *context, int pid) {
    const Signalling *signalling = context;
    if (pid <= 1 || peek(P_PID, pid) < 0 || getpgid(pid) == signalling->spared_group) return;
    if (kill(-pid, signalling->number) != 0) kill(pid, signalling->number);
}

static void signal_adopted(const Supervisor *supervisor, int signal_number) {
    process_list(signal_if_child, &(Signalling){supervisor->leader, signal_number});
}

static void terminate(const Supervisor *supervisor) {
    kill(-supervisor->leader, SIGTERM);
    if (supervisor->adopts_orphans) signal_adopted(supervisor, SIGTERM);
}

// Reaps the adopted, so that to a test that waits for one of them it is gone.
static bool leader_has_exited(const Supervisor *supervisor) {
    for (pid_t pid; (pid = peek(P_ALL, 0)) > 0; waitpid(pid, NULL, 0)) {
        if (pid == supervisor->leader) return true;
    }
    return false;
}

// Returns when it is time to kill whatever is left.
static void stand_by(const Supervisor *supervisor) {
    int64_t deadline = 0;
    while (!leader_has_exited(supervisor)) {
        int64_t left = deadline ? deadline - now_ms() : FOR_EVER;
        if (deadline && left <= 0) return;
        if (!await(!deadline, left)) continue;
        char order = 0;
        if (read(LINE, &order, 1) != 1) deadline = now_ms() + ORPHAN_GRACE_MS;
        if (order == SUPERVISOR_KILL) return;
        terminate(supervisor);
    }
}

// Each round's victims leave their own children to the next.
static void kill_adopted(Supervisor *supervisor) {
    int64_t deadline = now_ms() + KILL_PATIENCE_MS;
    for (;;) {
        pid_t reaped = waitpid(-1, NULL, WNOHANG);
        if (reaped > 0) continue;
        if (reaped < 0 || now_ms() > deadline) return;
        signal_adopted(supervisor, SIGKILL);
        await(false, KILL_ROUND_MS);
    }
}

// Returns the leader's status.
static int kill_all(Supervisor *supervisor) {
    kill(-supervisor->leader, SIGKILL);
    int status = 0;
    waitpid(supervisor->leader, &status, 0);
    supervisor->leader = 0;
    if (supervisor->adopts_orphans)
        kill_adopted(supervisor);
    else
        process_list_kill_marked(supervisor->mark);
    return status;
}

_Noreturn void supervise(const ProcessTreeOptions *options, int line, const int outputs[2]) {
    arrange_files(line, outputs);
    Supervisor supervisor = {.mark = options->mark, .adopts_orphans = become_supervisor()};
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    SupervisorReport report = {.start_error = start_leader(&supervisor, options)};
    if (supervisor.leader > 0) {
        stand_by(&supervisor);
        report.wait_status = kill_all(&supervisor);
    }
    (void)!write(LINE, &report, sizeof(report));
    _exit(0);
}
