#include "os/process.h"

#include "os/platform.h"
#include "os/process_tree.h"
#include "os/random.h"

enum {
    STOP_GRACE_MS = 2000,
    // After the exit, for pipes that something beyond jtr's reach still holds.
    PIPE_GRACE_MS = 1000,
    // A pipe that has been read this often rests for a moment after each short read.
    EAGER_READS = 64,
    REST_MS = 2,
};

struct Process {
    Arena arena;
    ProcessOptions options; // only the callbacks stay valid
    Str program;
    ProcessTree *tree; // NULL once it has exited
    uv_pipe_t pipes[2];
    uv_timer_t deadline;
    int open_handles;
    size_t reads;
    bool is_paused;
    bool is_stopping;
    ProcessExit exit;
    char buffer[65536];
};

static void close_handle(void *handle);

// The timer closes last, after the pipes and the exit, which can come in either order.
static void finish_if_done(Process *process) {
    if (process->open_handles == 1 && !process->tree) close_handle(&process->deadline);
}

static void on_close(uv_handle_t *handle) {
    Process *process = handle->data;
    process->open_handles--;
    finish_if_done(process);
    if (process->open_handles > 0) return;
    process->options.on_exit(process->options.context, process->exit);
    arena_free(&process->arena);
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, on_close);
}

static void close_pipes(Process *process) {
    for (size_t i = 0; i < COUNT_OF(process->pipes); i++) close_handle(&process->pipes[i]);
}

static void on_deadline(uv_timer_t *timer) {
    Process *process = timer->data;
    if (process->tree) {
        process_tree_end(process->tree, true);
    } else {
        close_pipes(process);
    }
}

static void note_problem(Process *process, int status) {
    process->exit.problem =
        str_format(&process->arena, "%.*s: %s", STR_ARG(process->program), uv_strerror(status));
}

static void on_tree_exit(void *context, int64_t code, int signal_number, int problem) {
    Process *process = context;
    process_pause(process, false);
    process->tree = NULL;
    process->exit.code = code;
    if (signal_number) process->exit.signal = process_signal_name(&process->arena, signal_number);
    if (problem) note_problem(process, problem);
    uv_update_time(process->deadline.loop);
    uv_timer_start(&process->deadline, on_deadline, PIPE_GRACE_MS, 0);
    finish_if_done(process);
}

static void on_allocate(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Process *process = pipe->data;
    *buffer = uv_buf_init(process->buffer, sizeof(process->buffer));
}

static void on_rested(uv_timer_t *timer) {
    Process *process = timer->data;
    process_pause(process, process->is_paused);
}

// Waking a reader costs a writer more than its write. Only one stream can wait without losing its
// order with the others.
static void rest_if_busy(Process *process, uv_stream_t *pipe, size_t count) {
    if (!process->options.merges_output || ++process->reads < EAGER_READS || !process->tree ||
        process->is_stopping || count == sizeof(process->buffer))
        return;
    uv_read_stop(pipe);
    uv_timer_start(&process->deadline, on_rested, REST_MS, 0);
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer) {
    Process *process = pipe->data;
    if (count < 0) close_handle(pipe);
    if (count <= 0) return;
    rest_if_busy(process, pipe, (size_t)count);
    bool is_stderr = pipe == (uv_stream_t *)&process->pipes[1];
    process->options.on_output(process->options.context, (Str){buffer->base, (size_t)count},
                               is_stderr);
}

// Returns the value that the variable had.
static Str change_variable(Arena *out, StrList *environment, Str change) {
    Str value = change;
    Str name = str_cut(&value, '=');
    Str old = {0};
    size_t kept = 0;
    for (size_t i = 0; i < environment->count; i++) {
        Str rest = environment->items[i];
        if (platform_variable_is(str_cut(&rest, '='), name)) {
            old = rest;
        } else {
            environment->items[kept++] = environment->items[i];
        }
    }
    environment->count = kept;
    if (name.len < change.len) array_push(out, environment, change);
    return old;
}

static void prepend_to_variable(Arena *out, StrList *environment, Str name, Str first) {
    Str old = change_variable(out, environment, name);
    StrBuf text = {.arena = out};
    strbuf_format(&text, "%.*s=%.*s", STR_ARG(name), STR_ARG(first));
    if (old.len) strbuf_format(&text, "%c%.*s", process_path_separator, STR_ARG(old));
    array_push(out, environment, strbuf_str(&text));
}

static StrList make_environment(Arena *out, const ProcessOptions *options, Str mark) {
    StrList environment = {0};
    array_append(out, &environment, options->environment);
    for (size_t i = 0; i < options->variables.count; i++) {
        change_variable(out, &environment, options->variables.items[i]);
    }
    if (options->path_folders.count > 0) {
        Str folders = str_join(out, options->path_folders, (Str){&process_path_separator, 1});
        prepend_to_variable(out, &environment, S("PATH"), platform_path(out, folders));
    }
    // A jtr inside a test keeps the marks of those around it.
    prepend_to_variable(out, &environment, S("JTR_OWNERS"), mark);
    return environment;
}

static char **to_c_list(Arena *out, StrList list) {
    char **items = arena_new_array(out, char *, list.count + 1);
    for (size_t i = 0; i < list.count; i++) items[i] = (char *)str_to_c(out, list.items[i]);
    return items;
}

static int spawn(uv_loop_t *loop, Process *process) {
    Arena scratch = {0};
    const ProcessOptions *options = &process->options;
    Str mark = random_token(&scratch);
    ProcessTreeOptions spawning = {
        .argv = to_c_list(&scratch, options->argv),
        .environment = to_c_list(&scratch, make_environment(&scratch, options, mark)),
        .cwd = str_to_c(&scratch, options->cwd),
        .mark = mark,
        .outputs = process->pipes,
        .merges_output = options->merges_output,
        .context = process,
        .on_exit = on_tree_exit,
    };
    int status = process_tree_start(loop, &spawning, &process->tree);
    arena_free(&scratch);
    return status;
}

Process *process_start(uv_loop_t *loop, const ProcessOptions *options) {
    Arena arena = {0};
    Process *process = arena_new(&arena, Process);
    process->arena = arena;
    process->options = *options;
    process->program = str_copy(&process->arena, options->argv.items[0]);
    uv_timer_init(loop, &process->deadline);
    process->deadline.data = process;
    for (size_t i = 0; i < COUNT_OF(process->pipes); i++) {
        uv_pipe_init(loop, &process->pipes[i], 0);
        process->pipes[i].data = process;
    }
    process->open_handles = 3;
    int status = spawn(loop, process);
    if (status < 0) {
        note_problem(process, status);
        close_pipes(process);
    }
    process_pause(process, false);
    return process;
}

void process_pause(Process *process, bool is_paused) {
    if (!process->tree || process->is_stopping) return;
    process->is_paused = is_paused;
    for (size_t i = 0; i < COUNT_OF(process->pipes); i++) {
        uv_stream_t *pipe = (uv_stream_t *)&process->pipes[i];
        if (uv_is_closing((uv_handle_t *)pipe)) continue;
        (void)(is_paused ? uv_read_stop(pipe) : uv_read_start(pipe, on_allocate, on_read));
    }
}

void process_stop(Process *process) {
    if (!process->tree) return;
    process_pause(process, false);
    process_tree_end(process->tree, process->is_stopping);
    if (!process->is_stopping) uv_timer_start(&process->deadline, on_deadline, STOP_GRACE_MS, 0);
    process->is_stopping = true;
}
