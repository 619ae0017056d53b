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
    // The supervisor's files, after the leader's three.
    LINE = 3,
    WHILE_SUSPENDED,
    WHILE_RUNNING,
    FIRST_FREE_FILE,
    // Together well under the five seconds that docs/reliability.md promises.
    ORPHAN_GRACE_MS = 1500,
    KILL_PATIENCE_MS = 2000, // a process of another user cannot be killed
    KILL_ROUND_MS = 20,
    FOR_EVER = -1,
    NO_FILE = -1,
};

typedef struct {
    Str mark;
    pid_t leader; // it is reaped last, so its id and its group's cannot be given to a stranger
    bool adopts_orphans;
} Supervisor;

// jtr's other files would keep pipes open, locks held, and other supervisors' lines from ending.
static void close_if_other(void *context, int file) {
    const int *error_pipe = context;
    if (file >= FIRST_FREE_FILE && file != error_pipe[0] && file != error_pipe[1]) close(file);
}

static bool move_aside(int *files, int count) {
    for (int i = 0; i < count; i++) {
        files[i] = fcntl(files[i], F_DUPFD_CLOEXEC, FIRST_FREE_FILE);
        if (files[i] < 0) return false;
    }
    return true;
}

// After each fork libuv closes two files of its own, by number. So the pipe on which the leader
// reports is made while those numbers are still taken. Returns an errno.
static int arrange_files(int wanted[FIRST_FREE_FILE], int error_pipe[2]) {
    if (wanted[STDIN_FILENO] < 0 || pipe(error_pipe) != 0 || !move_aside(error_pipe, 2) ||
        !move_aside(wanted, FIRST_FREE_FILE))
        return errno;
    for (int i = 0; i < FIRST_FREE_FILE; i++) dup2(wanted[i], i);
    for (int i = LINE; i < FIRST_FREE_FILE; i++) fcntl(i, F_SETFD, FD_CLOEXEC);
    process_list_own_files(close_if_other, error_pipe);
    return 0;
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
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L); // for when the supervisor dies with jtr
#endif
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
static int start_leader(Supervisor *supervisor, const ProcessTreeOptions *options,
                        const int error_pipe[2]) {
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

// Returns when a child has exited, the time is up, or the line or `other` can be read, and then
// gives that file. With NO_FILE it heeds neither.
static int await(int other, int64_t timeout_ms) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    fd_set readable;
    FD_ZERO(&readable);
    if (other != NO_FILE) {
        FD_SET(LINE, &readable);
        FD_SET(other, &readable);
    }
    struct timespec timeout = {(time_t)(timeout_ms / 1000), (long)(timeout_ms % 1000) * 1000000};
    if (pselect(FIRST_FREE_FILE, &readable, NULL, NULL, timeout_ms < 0 ? NULL : &timeout,
                &blocked) <= 0)
        return NO_FILE;
    return FD_ISSET(LINE, &readable) ? LINE : other;
}

static int64_t now_ms(void) {
    return (int64_t)(uv_hrtime() / 1000000);
}

// The id of a fitting child that has exited, 0 if all still run, and -1 if there is none.
static pid_t peek(idtype_t kind, pid_t pid) {
    siginfo_t info = {0};
    if (waitid(kind, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return -1;
    // macOS also names a child that is only stopped.
    bool is_alive =
        info.si_code == CLD_STOPPED || info.si_code == CLD_TRAPPED || info.si_code == CLD_CONTINUED;
    return is_alive ? 0 : info.si_pid;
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
    kill(-supervisor->leader, SIGCONT);
    if (supervisor->adopts_orphans) signal_adopted(supervisor, SIGTERM);
}

// Also reaps adopted processes, so that a test that waits for one to end sees it gone.
static bool leader_has_exited(const Supervisor *supervisor) {
    for (pid_t pid; (pid = peek(P_ALL, 0)) > 0; waitpid(pid, NULL, 0)) {
        if (pid == supervisor->leader) return true;
    }
    return false;
}

// Returns when it is time to kill whatever is left.
static void stand_by(const Supervisor *supervisor) {
    int64_t deadline = 0;
    int next_state = WHILE_SUSPENDED;
    while (!leader_has_exited(supervisor)) {
        int64_t left = deadline ? deadline - now_ms() : FOR_EVER;
        if (deadline && left <= 0) return;
        int file = await(deadline ? NO_FILE : next_state, left);
        if (file == next_state) {
            kill(-supervisor->leader, file == WHILE_SUSPENDED ? SIGSTOP : SIGCONT);
            next_state = file == WHILE_SUSPENDED ? WHILE_RUNNING : WHILE_SUSPENDED;
        }
        if (file != LINE) continue;
        char order = 0;
        if (read(LINE, &order, 1) != 1) deadline = now_ms() + ORPHAN_GRACE_MS;
        if (order == SUPERVISOR_KILL) return;
        terminate(supervisor);
    }
}

// The children of a killed process are adopted in turn, and killed in the next round.
static void kill_adopted(Supervisor *supervisor) {
    int64_t deadline = now_ms() + KILL_PATIENCE_MS;
    for (;;) {
        pid_t reaped = waitpid(-1, NULL, WNOHANG);
        if (reaped > 0) continue;
        if (reaped < 0 || now_ms() > deadline) return;
        signal_adopted(supervisor, SIGKILL);
        await(NO_FILE, KILL_ROUND_MS);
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

static _Noreturn void report_and_exit(int line, SupervisorReport report) {
    (void)!write(line, &report, sizeof(report));
    _exit(0);
}

_Noreturn void supervise(const ProcessTreeOptions *options, int line, const int outputs[2],
                         Suspension suspension) {
    int wanted[FIRST_FREE_FILE] = {
        open("/dev/null", O_RDWR), outputs[0], outputs[1], line, suspension.while_suspended,
        suspension.while_running};
    int error_pipe[2] = {NO_FILE, NO_FILE};
    SupervisorReport report = {.start_error = arrange_files(wanted, error_pipe)};
    if (report.start_error) report_and_exit(line, report);
    Supervisor supervisor = {.mark = options->mark, .adopts_orphans = become_supervisor()};
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    report.start_error = start_leader(&supervisor, options, error_pipe);
    if (supervisor.leader > 0) {
        stand_by(&supervisor);
        report.wait_status = kill_all(&supervisor);
    }
    report_and_exit(LINE, report);
}
