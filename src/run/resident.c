#include "run/resident.h"

#include "base/path.h"
#include "os/cache.h"
#include "os/host.h"
#include "os/local_socket.h"
#include "os/temporary.h"

// Output and messages take different pipes. What was written before a message has been read once
// the loop has polled this often and found no more.
enum { QUIET_TURNS = 2 };

typedef enum {
    PHASE_RUNNING,
    PHASE_STARTING, // a standby that cannot be asked yet
    PHASE_DONE,     // it said so, but output may be on its way
    PHASE_RESTING,
    PHASE_ASKED,
    PHASE_READY, // it said so, and waits until its idle output has been dropped
} Phase;

struct Resident {
    Arena arena;
    ResidentListener listener;
    TemporaryFolder folder;
    Process *process;
    Channel *channel; // of a standby; it is read only from the start of the run
    Str order;        // likewise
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

static Str own_file(Resident *resident, const char *name) {
    return path_child(&resident->arena, resident->folder.path, str_from(name));
}

// A standby may be several processes, which all look for the file.
static void begin_run(Resident *resident) {
    if (resident->channel && !cache_write(own_file(resident, "order.json"), resident->order)) {
        resident_stop(resident);
        return;
    }
    resident->phase = PHASE_RUNNING;
    say(resident, S("go"));
    if (resident->channel) channel_pause(resident->channel, false);
}

static void on_turn(uv_idle_t *idle) {
    Resident *resident = idle->data;
    if (resident->quiet_turns++ < QUIET_TURNS) return;
    uv_idle_stop(idle);
    if (resident->phase == PHASE_READY) {
        begin_run(resident);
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
    } else if (resident->phase == PHASE_STARTING && str_is(message, "waits")) {
        resident->phase = PHASE_RESTING;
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
    // The process that has left may be only one of a standby's.
    if (count == UV_ENOBUFS || (count < 0 && resident->channel && !is_running(resident)))
        resident_stop(resident);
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
    if (!is_running(resident)) return;
    if (resident->channel) channel_drain(resident->channel);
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
    if (resident->channel) channel_close(resident->channel);
    for (size_t i = 0; i < COUNT_OF(handles); i++) uv_close(handles[i], on_closed);
}

static Str read_own_file(Resident *resident, const char *name) {
    return host_system.read_file(&host_system, &resident->arena, own_file(resident, name)).text;
}

static void on_process_exit(void *context, ProcessExit exit) {
    Resident *resident = context;
    if (resident->channel && is_running(resident)) channel_drain(resident->channel);
    release(resident);
    // What it did after its run is no part of that run.
    if (resident->phase == PHASE_DONE) exit = (ProcessExit){.code = resident->code};
    resident->listener.on_exit(resident->listener.context, exit,
                               (Farewell){is_running(resident), read_own_file(resident, "reason"),
                                          read_own_file(resident, "notes")});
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

static void add_variable(Resident *resident, ProcessOptions *options, const char *name, Str value) {
    array_push(&resident->arena, &options->variables,
               str_format(&resident->arena, "%s=%.*s", name, STR_ARG(value)));
}

static bool prepare_standby(Resident *resident, ProcessOptions *options, Str request) {
    ChannelResult opened =
        channel_open(&resident->arena, resident->link.loop, resident->folder.path,
                     (ChannelReader){resident->listener.context, resident->listener.on_frames});
    resident->channel = opened.channel;
    if (!opened.channel) return false;
    channel_pause(opened.channel, true);
    resident->phase = PHASE_STARTING;
    Str path = own_file(resident, "request.json");
    add_variable(resident, options, "JTR_CHANNEL", opened.path);
    add_variable(resident, options, "JTR_REQUEST", path);
    return cache_write(path, request);
}

static bool spawn(Resident *resident, const ResidentOptions *given) {
    Arena *arena = &resident->arena;
    ProcessOptions options = given->process;
    Str socket = listen_for_process(resident);
    if (socket.len == 0) return false;
    options.argv = (StrList){0};
    for (size_t i = 0; i < given->process.argv.count; i++) {
        array_push(arena, &options.argv, given->process.argv.items[i]);
        if (i == 0 && given->script.len)
            array_push(arena, &options.argv, str_concat(arena, S("--require="), given->script));
    }
    options.variables.capacity = options.variables.count; // so that adding makes a copy
    add_variable(resident, &options, "JTR_WARM_FOLDER", resident->folder.path);
    if (given->script.len || given->last_request.len)
        add_variable(resident, &options, "JTR_WARM_SOCKET", socket);
    if (given->notes.len && !cache_write(own_file(resident, "notes"), given->notes)) return false;
    if (given->last_request.len && !prepare_standby(resident, &options, given->last_request))
        return false;
    options.context = resident;
    options.on_output = on_output;
    options.on_exit = on_process_exit;
    resident->process = process_start(resident->link.loop, &options);
    return true;
}

Resident *resident_start(uv_loop_t *loop, const ResidentOptions *options) {
    Arena arena = {0};
    Resident *resident = arena_new(&arena, Resident);
    *resident = (Resident){.arena = arena, .listener = options->listener};
    uv_pipe_init(loop, &resident->server, 0);
    uv_pipe_init(loop, &resident->link, 0);
    uv_idle_init(loop, &resident->quiet);
    resident->server.data = resident->link.data = resident->quiet.data = resident;
    if (spawn(resident, options)) return resident;
    release(resident);
    return NULL;
}

bool resident_is_starting(const Resident *resident) {
    return resident->phase == PHASE_STARTING;
}

void resident_ask(Resident *resident, Str order) {
    resident->phase = PHASE_ASKED;
    if (resident->channel) resident->order = str_copy(&resident->arena, order);
    say(resident, order);
}

void resident_stop(Resident *resident) {
    resident->is_stopping = true;
    wait_for_quiet(resident);
    process_stop(resident->process);
    // A standby has nothing to clean up, and could not answer a signal while it waits.
    if (resident->channel && !is_running(resident)) process_stop(resident->process);
}

void resident_pause(Resident *resident, bool is_paused) {
    resident->is_paused = is_paused;
    wait_for_quiet(resident);
    process_pause(resident->process, is_paused);
    if (resident->channel && is_running(resident)) channel_pause(resident->channel, is_paused);
}
