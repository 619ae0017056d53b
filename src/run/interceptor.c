#include "run/interceptor.h"

#include "os/platform.h"
#include "os/process_tree.h"
#include "os/program.h"

#include <uv.h>

enum { EXIT_NOT_FOUND = 127 };

typedef struct {
    uv_pipe_t pipe;
    uv_connect_t connecting;
    uv_write_t writing;
    Str message;
    char answer;
} Offer;

static void on_allocate(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(&((Offer *)pipe->data)->answer, 1);
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    if (count != 0) uv_close((uv_handle_t *)pipe, NULL);
}

// A jtr that goes away without an answer has not run the tests.
static void on_connected(uv_connect_t *connecting, int status) {
    uv_stream_t *pipe = connecting->handle;
    Offer *offer = pipe->data;
    if (status == 0) offer->answer = ANSWER_FAILED;
    uv_buf_t bytes = uv_buf_init((char *)offer->message.ptr, (unsigned)offer->message.len);
    if (status < 0 || uv_write(&offer->writing, pipe, &bytes, 1, NULL) < 0 ||
        uv_read_start(pipe, on_allocate, on_read) < 0)
        uv_close((uv_handle_t *)pipe, NULL);
}

static Str make_message(Arena *out, const System *system, StrList words) {
    StrList fields = {0};
    array_push(out, &fields, system->cwd);
    array_push(out, &fields, str_format(out, "%zu", words.count));
    array_append(out, &fields, words);
    array_append(out, &fields, system->environment);
    array_push(out, &fields, S(""));
    Str body = str_join(out, fields, (Str){"", 1});
    Str size = str_format(out, "%zu", body.len);
    return str_concat(out, (Str){size.ptr, size.len + 1}, body);
}

static InterceptAnswer ask(Arena *arena, const System *system, StrList words) {
    Str name = system->host->variable(system->host, arena, S(INTERCEPT_SOCKET));
    uv_loop_t loop;
    if (!name.len || uv_loop_init(&loop) != 0) return ANSWER_GO_ON;
    Offer offer = {.message = make_message(arena, system, words), .answer = ANSWER_GO_ON};
    uv_pipe_init(&loop, &offer.pipe, 0);
    offer.pipe.data = &offer;
    uv_pipe_connect(&offer.connecting, &offer.pipe, str_to_c(arena, name), on_connected);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&loop);
    return (InterceptAnswer)offer.answer;
}

Str path_list_without(Arena *out, Str folders, Str unwanted) {
    StrList kept = {0};
    unwanted = platform_path(out, unwanted);
    while (folders.len) {
        Str folder = str_cut(&folders, process_path_separator);
        if (!str_eq(folder, unwanted)) array_push(out, &kept, folder);
    }
    return str_join(out, kept, (Str){&process_path_separator, 1});
}

// A script often replaces NODE_OPTIONS, and Node's own children must still be seen.
static void restore_option(Arena *arena, const Host *host) {
    Str option = host->variable(host, arena, S(INTERCEPT_OPTION));
    Str options = host->variable(host, arena, S("NODE_OPTIONS"));
    if (!option.len || str_contains(options, option)) return;
    (void)uv_os_setenv("NODE_OPTIONS", str_format(arena, "%.*s%s%.*s", STR_ARG(option),
                                                  options.len ? " " : "", STR_ARG(options))
                                           .ptr);
}

int interceptor_run(Arena *arena, const System *system, StrList words) {
    if (words.count < 3) return EXIT_NOT_FOUND;
    const Host *host = system->host;
    Str shims = words.items[1];
    StrList command = {words.items + 2, words.count - 2, 0};
    if (shims.len) {
        Str folders = path_list_without(arena, host->variable(host, arena, S("PATH")), shims);
        command.items[0] = program_on_path(arena, host, folders, command.items[0]);
    }
    InterceptAnswer answer = ask(arena, system, command);
    if (answer != ANSWER_GO_ON || !shims.len) return (int)answer;
    restore_option(arena, host);
    char **argv = arena_new_array(arena, char *, command.count + 1);
    for (size_t i = 0; i < command.count; i++) argv[i] = (char *)str_to_c(arena, command.items[i]);
    (void)program_become(argv);
    return EXIT_NOT_FOUND;
}
