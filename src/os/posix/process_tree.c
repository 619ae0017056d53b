// Starts a supervisor for each process, and talks to it over a socket, the "line".
#include "os/process_tree.h"

#include "os/posix/process_list.h"
#include "os/posix/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

const char process_path_separator = ':';

enum { STDOUT_LINK, STDERR_LINK, LINE_LINK, LINK_COUNT };
enum { OUTPUT_PIPE_BYTES = 256 << 10 };

struct ProcessTree {
    Arena arena;
    ProcessTreeOptions options; // only the mark and the callback stay valid
    pid_t supervisor;
    uv_pipe_t line;
    SupervisorReport report;
    size_t report_size;
};

static void on_closed(uv_handle_t *line) {
    ProcessTree *tree = line->data;
    int status = tree->report.wait_status;
    tree->options.on_exit(tree->options.context, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                          WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                          uv_translate_sys_error(tree->report.start_error));
    arena_free(&tree->arena);
}

static void on_allocate(uv_handle_t *line, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    ProcessTree *tree = line->data;
    *buffer = uv_buf_init((char *)&tree->report + tree->report_size,
                          (unsigned)(sizeof(tree->report) - tree->report_size));
}

static void on_read(uv_stream_t *line, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    ProcessTree *tree = line->data;
    if (count > 0) tree->report_size += (size_t)count;
    bool has_reported = tree->report_size == sizeof(tree->report);
    if (count >= 0 && !has_reported) return;
    int status = SIGKILL;
    while (waitpid(tree->supervisor, &status, 0) < 0 && errno == EINTR) continue;
    if (!has_reported) { // somebody killed the supervisor
        tree->report = (SupervisorReport){.wait_status = status};
        process_list_kill_marked(tree->options.mark);
    }
    uv_close((uv_handle_t *)line, on_closed);
}

// A fork needs no path to jtr's own file, which an upgrade may have removed by now.
static pid_t fork_supervisor(const ProcessTreeOptions *options, const int theirs[LINK_COUNT]) {
    Suspension suspension = suspension_share();
    if (suspension.while_running < 0) return UV_EMFILE;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0) supervise(options, theirs[LINE_LINK], theirs, suspension);
    if (pid < 0) pid = uv_translate_sys_error(errno);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

// Output goes through pipes, because /dev/stdout and /dev/stderr cannot be opened on a socket.
static int make_link(int link, int pair[2]) {
    if (link == LINE_LINK) return uv_socketpair(SOCK_STREAM, 0, pair, 0, 0);
    int status = uv_pipe(pair, 0, 0);
#ifdef F_SETPIPE_SZ
    // Node drops what does not fit when it exits.
    if (status == 0) (void)fcntl(pair[0], F_SETPIPE_SZ, OUTPUT_PIPE_BYTES);
#endif
    return status;
}

// Returns the supervisor's id, or libuv's code for an error.
static pid_t start_supervisor(const ProcessTreeOptions *options, int ours[LINK_COUNT]) {
    int theirs[LINK_COUNT];
    int made = 0;
    int status = 0;
    for (int pair[2]; made < LINK_COUNT; made++) {
        status = make_link(made, pair);
        if (status < 0) break;
        ours[made] = pair[0];
        theirs[made] = pair[1];
    }
    if (status == 0 && options->merges_output && dup2(theirs[STDOUT_LINK], theirs[STDERR_LINK]) < 0)
        status = uv_translate_sys_error(errno);
    pid_t pid = status < 0 ? status : fork_supervisor(options, theirs);
    for (int i = 0; i < made; i++) {
        close(theirs[i]);
        if (pid < 0) close(ours[i]);
    }
    return pid;
}

int process_tree_start(uv_loop_t *loop, const ProcessTreeOptions *options, ProcessTree **tree) {
    int ours[LINK_COUNT] = {0};
    pid_t supervisor = start_supervisor(options, ours);
    if (supervisor < 0) return supervisor;
    Arena arena = {0};
    ProcessTree *made = arena_new(&arena, ProcessTree);
    *made = (ProcessTree){.arena = arena, .options = *options, .supervisor = supervisor};
    made->options.mark = str_copy(&made->arena, options->mark);
    uv_pipe_open(&options->outputs[0], ours[STDOUT_LINK]);
    uv_pipe_open(&options->outputs[1], ours[STDERR_LINK]);
    uv_pipe_init(loop, &made->line, 0);
    made->line.data = made;
    uv_pipe_open(&made->line, ours[LINE_LINK]);
    uv_read_start((uv_stream_t *)&made->line, on_allocate, on_read);
    *tree = made;
    return 0;
}

void process_tree_end(ProcessTree *tree, bool by_force) {
    if (uv_is_closing((uv_handle_t *)&tree->line)) return;
    char order = by_force ? SUPERVISOR_KILL : SUPERVISOR_TERMINATE;
    uv_buf_t buffer = uv_buf_init(&order, 1);
    (void)uv_try_write((uv_stream_t *)&tree->line, &buffer, 1);
}

bool process_tree_interrupt_console(const char *process_id) {
    (void)process_id;
    return false;
}

Str process_signal_name(Arena *out, int signal_number) {
    static const struct {
        int number;
        const char *name;
    } names[] = {{SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGILL, "SIGILL"},
                 {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                 {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].number == signal_number) return str_from(names[i].name);
    }
    return str_format(out, "signal %d", signal_number);
}
