#include "run/resident.h"

#include "os/local_socket.h"
#include "os/temporary.h"

// Output and messages take different pipes. What was written before a message has been read once
// the loop has polled this often and found no more.
enum { QUIET_TURNS = 2 };

typedef enum {
    PHASE_RUNNING,
    PHASE_DONE, // it said so, but output may be on its way
    PHASE_RESTING,
    PHASE_ASKED,
    PHASE_READY, // it said so, and waits until its idle output has been dropped
} Phase;

struct Resident {
    Arena arena;
    ResidentListener listener;
    TemporaryFolder folder;
    Process *process;
    uv_pipe_t server;
    uv_pipe_t link;
    uv_idle_t quiet;
    int open_handles;
    Phase phase;
    int quiet_turns;
    int64_t code;
    bool is_linked;
    bool is_paused;
    bool is_stopping;
    char message[32];
    size_t message_length;
};

typedef struct {
    uv_write_t request;
    Arena arena;
} Line;

static bool is_running(const Resident *resident) {
    return resident->phase == PHASE_RUNNING || resident->phase == PHASE_DONE;
}

static void on_written(uv_write_t *request, int status) {
    (void)status; // a process that cannot be written to is about to be reported as gone
    Arena arena = ((Line *)request)->arena;
    arena_free(&arena);
}

static void say(Resident *resident, Str text) {
    Arena arena = {0};
    Line *line = arena_new(&arena, Line);
    text = str_concat(&arena, text, S("\n"));
    line->arena = arena;
    uv_buf_t buffer = uv_buf_init((char *)text.ptr, (unsigned)text.len);
    if (uv_write(&line->request, (uv_stream_t *)&resident->link, &buffer, 1, on_written) == 0)
        return;
    arena_free(&arena);
    resident_stop(resident);
}

static void on_turn(uv_idle_t *idle) {
    Resident *resident = idle->data;
    if (resident->quiet_turns++ < QUIET_TURNS) return;
    uv_idle_stop(idle);
    if (resident->phase == PHASE_READY) {
        resident->phase = PHASE_RUNNING;
        say(resident, S("go"));
    } else {
        resident->phase = PHASE_RESTING;
        resident->listener.on_rest(resident->listener.context, resident->code);
    }
}

static void wait_for_quiet(Resident *resident) {
    bool is_due = resident->phase == PHASE_DONE || resident->phase == PHASE_READY;
    resident->quiet_turns = 0;
    if (is_due && !resident->is_paused && !resident->is_stopping)
        uv_idle_start(&resident->quiet, on_turn);
    else
        uv_idle_stop(&resident->quiet);
}

static void take_message(Resident *resident, Str message) {
    if (resident->phase == PHASE_ASKED && str_is(message, "ready")) {
        resident->phase = PHASE_READY;
    } else if (resident->phase == PHASE_RUNNING && str_is(str_cut(&message, ' '), "done")) {
        resident->phase = PHASE_DONE;
        resident->code = 0;
        for (size_t i = 0; i < message.len && i < 3; i++)
            resident->code = (resident->code * 10) + (message.ptr[i] - '0');
    } else {
        resident_stop(resident);
    }
    wait_for_quiet(resident);
}

static void on_allocate(uv_handle_t *link, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Resident *resident = link->data;
    *buffer = uv_buf_init(resident->message + resident->message_length,
                          (unsigned)(sizeof(resident->message) - resident->message_length));
}

// The two sides take turns, so no message follows another unasked.
static void on_read(uv_stream_t *link, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    Resident *resident = link->data;
    if (count < 0) uv_read_stop(link);
    if (count == UV_ENOBUFS) resident_stop(resident);
    if (count <= 0) return;
    resident->message_length += (size_t)count;
    Str message = {resident->message, resident->message_length};
    if (!str_ends_with(message, S("\n"))) return;
    resident->message_length = 0;
    take_message(resident, str_trim(message));
}

static void on_connection(uv_stream_t *server, int status) {
    Resident *resident = server->data;
    uv_stream_t *link = (uv_stream_t *)&resident->link;
    if (resident->is_linked) return;
    resident->is_linked = true;
    if (status < 0 || uv_accept(server, link) < 0 || uv_read_start(link, on_allocate, on_read) < 0)
        resident_stop(resident);
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    Resident *resident = context;
    wait_for_quiet(resident);
    if (is_running(resident))
        resident->listener.on_output(resident->listener.context, bytes, is_stderr);
}

static void on_closed(uv_handle_t *handle) {
    Resident *resident = handle->data;
    if (--resident->open_handles > 0) return;
    temporary_folder_remove(resident->folder);
    Arena arena = resident->arena;
    arena_free(&arena);
}

static void release(Resident *resident) {
    uv_handle_t *handles[] = {(uv_handle_t *)&resident->server, (uv_handle_t *)&resident->link,
                              (uv_handle_t *)&resident->quiet};
    resident->open_handles = COUNT_OF(handles);
    for (size_t i = 0; i < COUNT_OF(handles); i++) uv_close(handles[i], on_closed);
}

static void on_process_exit(void *context, ProcessExit exit) {
    Resident *resident = context;
    release(resident);
    // What it did after its run is no part of that run.
    if (resident->phase == PHASE_DONE) exit = (ProcessExit){.code = resident->code};
    resident->listener.on_exit(resident->listener.context, exit, is_running(resident));
}

// Returns the name to connect to; empty on failure.
static Str listen_for_process(Resident *resident) {
    resident->folder = temporary_folder_make(&resident->arena);
    if (resident->folder.error.code) return S("");
    Str name = local_socket_name(&resident->arena, resident->folder.path);
    bool listens = name.len > 0 &&
                   uv_pipe_bind(&resident->server, str_to_c(&resident->arena, name)) == 0 &&
                   uv_listen((uv_stream_t *)&resident->server, 1, on_connection) == 0;
    return listens ? name : S("");
}

static void spawn(Resident *resident, uv_loop_t *loop, ProcessOptions options, Str script,
                  Str socket) {
    Arena *arena = &resident->arena;
    StrList argv = {0};
    for (size_t i = 0; i < options.argv.count; i++) {
        array_push(arena, &argv, options.argv.items[i]);
        if (i == 0) array_push(arena, &argv, str_concat(arena, S("--require="), script));
    }
    options.argv = argv;
    options.variables.capacity = options.variables.count; // so that adding makes a copy
    array_push(arena, &options.variables, str_concat(arena, S("JTR_WARM_SOCKET="), socket));
    array_push(arena, &options.variables,
               str_concat(arena, S("JTR_WARM_FOLDER="), resident->folder.path));
    options.context = resident;
    options.on_output = on_output;
    options.on_exit = on_process_exit;
    resident->process = process_start(loop, &options);
}

Resident *resident_start(uv_loop_t *loop, const ProcessOptions *options, Str script,
                         ResidentListener listener) {
    Arena arena = {0};
    Resident *resident = arena_new(&arena, Resident);
    *resident = (Resident){.arena = arena, .listener = listener};
    uv_pipe_init(loop, &resident->server, 0);
    uv_pipe_init(loop, &resident->link, 0);
    uv_idle_init(loop, &resident->quiet);
    resident->server.data = resident->link.data = resident->quiet.data = resident;
    Str socket = listen_for_process(resident);
    if (socket.len == 0) {
        release(resident);
        return NULL;
    }
    spawn(resident, loop, *options, script, socket);
    return resident;
}

void resident_ask(Resident *resident, Str order) {
    resident->phase = PHASE_ASKED;
    say(resident, order);
}

void resident_stop(Resident *resident) {
    resident->is_stopping = true;
    wait_for_quiet(resident);
    process_stop(resident->process);
}

void resident_pause(Resident *resident, bool is_paused) {
    resident->is_paused = is_paused;
    wait_for_quiet(resident);
    process_pause(resident->process, is_paused);
}
