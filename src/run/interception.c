#include "run/interception.h"

#include "base/path.h"
#include "framework/detection.h"
#include "framework/runner.h"
#include "os/cache.h"
#include "os/local_socket.h"
#include "os/platform.h"
#include "os/program.h"
#include "os/temporary.h"
#include "project/held_call.h"
#include "run/reporters.h"
#include "run/step.h"

#include <stdlib.h>

enum { WAITING_CONNECTIONS = 511, READ_BYTES = 16 << 10, SHIM_MODE = 0700 };

struct HeldCommand {
    Arena arena;
    Interception *owner;
    HeldCommand *next;
    uv_pipe_t pipe;
    StrBuf message;
    ObservedCommand command;
    char buffer[READ_BYTES];
};

struct Interception {
    Arena arena;
    InterceptionListener listener;
    TemporaryFolder folder;
    Str option;
    uv_pipe_t server;
    HeldCommand *connections;
};

static void on_connection_closed(uv_handle_t *pipe) {
    Arena arena = ((HeldCommand *)pipe->data)->arena;
    arena_free(&arena);
}

static void disconnect(HeldCommand *held) {
    HeldCommand **place = &held->owner->connections;
    while (*place != held) place = &(*place)->next;
    *place = held->next;
    uv_close((uv_handle_t *)&held->pipe, on_connection_closed);
}

static void on_answered(uv_write_t *writing, int status) {
    (void)status;
    HeldCommand *held = writing->handle->data;
    if (writing->data && !uv_is_closing((uv_handle_t *)&held->pipe)) disconnect(held);
}

void interception_answer(HeldCommand *held, InterceptAnswer answer) {
    uv_write_t *writing = arena_new(&held->arena, uv_write_t);
    writing->data = answer == ANSWER_GO_ON ? held : NULL;
    held->buffer[0] = (char)answer;
    uv_buf_t byte = uv_buf_init(held->buffer, 1);
    (void)uv_write(writing, (uv_stream_t *)&held->pipe, &byte, 1, on_answered);
}

static Str without_part(Arena *out, Str text, Str part) {
    for (size_t at; (at = str_find(text, part, 0)) != STR_NOT_FOUND;)
        text = str_concat(out, str_slice(text, 0, at), str_skip(text, at + part.len));
    return str_trim(text);
}

// Empty for a variable that the tests must not get. A child of Node's own test runner would report
// to that runner.
static Str own_part_removed(HeldCommand *held, Str variable) {
    static const char *const dropped[] = {INTERCEPT_SOCKET,   INTERCEPT_PROGRAM,   INTERCEPT_OPTION,
                                          INTERCEPT_COVERAGE, INTERCEPT_APIS,      STEP_VARIABLE,
                                          "JTR_OWNERS",       "NODE_TEST_CONTEXT", NULL};
    Arena *arena = &held->arena;
    Str value = variable;
    Str name = str_cut(&value, '=');
    if (str_is_any(name, dropped)) return S("");
    if (platform_variable_is(name, S("PATH")))
        value = path_list_without(arena, value, held->owner->folder.path);
    if (str_is(name, "NODE_OPTIONS")) {
        value = without_part(arena, value, held->owner->option);
        if (!value.len) return S("");
    }
    return str_format(arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(value));
}

static void read_command(HeldCommand *held, Str fields) {
    ObservedCommand *command = &held->command;
    command->cwd = str_cut(&fields, '\0');
    size_t count = strtoul(str_to_c(&held->arena, str_cut(&fields, '\0')), NULL, 10);
    while (fields.len && command->words.count < count)
        array_push(&held->arena, &command->words, str_cut(&fields, '\0'));
    while (fields.len) {
        Str variable = own_part_removed(held, str_cut(&fields, '\0'));
        if (variable.len) array_push(&held->arena, &command->environment, variable);
    }
}

static void on_allocate(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((HeldCommand *)pipe->data)->buffer, READ_BYTES);
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer) {
    HeldCommand *held = pipe->data;
    if (count < 0) disconnect(held);
    if (count <= 0) return;
    strbuf_add(&held->message, (Str){buffer->base, (size_t)count});
    Str fields = strbuf_str(&held->message);
    str_cut(&fields, '\0');
    if (!fields.len || fields.len < strtoul(held->message.ptr, NULL, 10)) return;
    (void)uv_read_stop(pipe);
    read_command(held, fields);
    held->owner->listener.on_command(held->owner->listener.context, held, &held->command);
}

static void on_connection(uv_stream_t *server, int status) {
    if (status < 0) return;
    Interception *owner = server->data;
    Arena arena = {0};
    HeldCommand *held = arena_new(&arena, HeldCommand);
    held->arena = arena;
    held->owner = owner;
    held->next = owner->connections;
    held->message.arena = &held->arena;
    owner->connections = held;
    uv_pipe_init(server->loop, &held->pipe, 0);
    held->pipe.data = held;
    uv_stream_t *pipe = (uv_stream_t *)&held->pipe;
    if (uv_accept(server, pipe) < 0 || uv_read_start(pipe, on_allocate, on_read) < 0)
        disconnect(held);
}

static bool write_shim(Arena *arena, Str folder, Str jtr, const char *name) {
    const Shell *shell = platform_is_windows ? &shell_cmd : &shell_posix;
    StrBuf text = {.arena = arena};
    strbuf_add_c(&text, platform_is_windows ? "@" : "#!/bin/sh\nexec ");
    shell->add_word(&text, jtr);
    strbuf_add(&text, S(" " INTERCEPTOR_FLAG " "));
    shell->add_word(&text, folder);
    strbuf_format(&text, " %s %s\n", name, platform_is_windows ? "%*" : "\"$@\"");
    Str path =
        str_format(arena, "%.*s/%s%s", STR_ARG(folder), name, platform_is_windows ? ".cmd" : "");
    uv_fs_t request = {0};
    bool is_written = cache_write(path, strbuf_str(&text)) &&
                      uv_fs_chmod(NULL, &request, path.ptr, SHIM_MODE, NULL) == 0;
    uv_fs_req_cleanup(&request);
    return is_written;
}

static bool has_program(Arena *arena, const Host *host, const Command *command, Str name) {
    for (size_t i = 0; i < command->path_folders.count; i++) {
        if (program_in(arena, host, command->path_folders.items[i], name).len) return true;
    }
    return program_on_path(arena, host, command_variable(arena, command, host, S("PATH")), name)
        .len;
}

// A runtime that is not installed gets no shim, because a script may look for it.
static bool write_shims(Interception *interception, const Host *host, const Command *command,
                        Str jtr) {
    Arena *arena = &interception->arena;
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection || !detection->is_built_in) continue;
        const char *name = detection->commands[0];
        if (has_program(arena, host, command, str_from(name)) &&
            !write_shim(arena, interception->folder.path, jtr, name))
            return false;
    }
    // On Windows these tools are batch files, whose place a shim cannot take.
    for (const char *const *name = native_callers; !platform_is_windows && *name; name++) {
        if (has_program(arena, host, command, str_from(*name)) &&
            !write_shim(arena, interception->folder.path, jtr, *name))
            return false;
    }
    return true;
}

static void add_to_command(Arena *out, const Interception *interception, const Host *host,
                           Command *command) {
    Str options = command_variable(out, command, host, S("NODE_OPTIONS"));
    options = str_format(out, "%.*s %.*s", STR_ARG(interception->option), STR_ARG(options));
    array_push(out, &command->env, (Variable){S("NODE_OPTIONS"), .value = str_trim(options)});
    array_push(out, &command->env, (Variable){S(INTERCEPT_OPTION), .value = interception->option});
    StrList folders = {0};
    array_push(out, &folders, interception->folder.path);
    array_append(out, &folders, command->path_folders);
    command->path_folders = folders;
}

static bool set_up(Arena *out, Interception *interception, const System *system, Command *command) {
    Arena *arena = &interception->arena;
    Str folder = interception->folder.path;
    char path[SYSTEM_PATH_SIZE];
    if (uv_exepath(path, &(size_t){sizeof(path)}) != 0) return false;
    Str jtr = str_copy(out, str_from(path));
    Str name = local_socket_name(out, folder);
    Str reporters = reporters_install(arena, system, folder, &framework_script);
    interception->option =
        runner_require_option(arena, path_child(arena, reporters, S("script/intercept.cjs")));
    if (!name.len || !reporters.len || !write_shims(interception, system->host, command, jtr) ||
        uv_pipe_bind(&interception->server, str_to_c(arena, name)) != 0 ||
        uv_listen((uv_stream_t *)&interception->server, WAITING_CONNECTIONS, on_connection) != 0)
        return false;
    array_push(out, &command->env, (Variable){S(INTERCEPT_SOCKET), .value = name});
    array_push(out, &command->env, (Variable){S(INTERCEPT_PROGRAM), .value = jtr});
    add_to_command(out, interception, system->host, command);
    return true;
}

InterceptionResult interception_open(Arena *out, uv_loop_t *loop, const System *system,
                                     Command *command, InterceptionListener listener) {
    TemporaryFolder folder = temporary_folder_make(out);
    if (folder.error.code) return (InterceptionResult){.error = folder.error};
    Arena arena = {0};
    Interception *interception = arena_new(&arena, Interception);
    *interception = (Interception){arena, listener, .folder = folder};
    uv_pipe_init(loop, &interception->server, 0);
    interception->server.data = interception;
    if (set_up(out, interception, system, command))
        return (InterceptionResult){.interception = interception};
    interception_close(interception);
    Str message = str_format(out,
                             "jtr cannot listen to the script in %.*s. Set TMPDIR to a short path "
                             "on a disk with room.",
                             STR_ARG(folder.path));
    return (InterceptionResult){.error = {ERROR_IO, .message = message}};
}

static void on_server_closed(uv_handle_t *server) {
    Arena arena = ((Interception *)server->data)->arena;
    arena_free(&arena);
}

void interception_close(Interception *interception) {
    while (interception->connections) disconnect(interception->connections);
    uv_close((uv_handle_t *)&interception->server, on_server_closed);
    temporary_folder_remove(interception->folder);
}
