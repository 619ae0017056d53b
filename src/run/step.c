#include "run/step.h"

#include "base/display.h"
#include "framework/runner.h"
#include "os/platform.h"
#include "os/random.h"
#include "run/stream.h"

#include <stdlib.h>

enum { MOST_KEPT_BYTES = 32 << 10 };

typedef struct {
    Arena arena;
    StepOptions options;
    uint64_t start_ns;
    OutputStream streams[2]; // stdout, stderr
    StrBuf output;
    Str mark; // what a shell that lives on prints before the line's exit code
    bool has_ended;
} RunningStep;

Command step_command(Arena *out, const Step *step) {
    Command command = {.cwd = step->cwd, .path_folders = step->path_folders};
    command_add_all(out, &command, step->shell);
    command_add(out, &command, step->line);
    array_append(out, &command.env, step->implied);
    for (size_t i = 0; i < step->env.count; i++) {
        Variable variable = step->env.items[i];
        variable.hidden = variable.value;
        array_push(out, &command.env, variable);
    }
    return command;
}

static Str describe_exit(Arena *out, ProcessExit exit) {
    if (exit.problem.len) return str_concat(out, S("could not be started: "), exit.problem);
    if (exit.signal.len) return str_concat(out, S("was killed by "), exit.signal);
    return str_format(out, "exited with code %lld", (long long)exit.code);
}

static void end_step(RunningStep *step, ProcessExit exit) {
    if (step->has_ended) return;
    step->has_ended = true;
    StepEnd end = {exit.code != 0 || exit.signal.len || exit.problem.len,
                   describe_exit(&step->arena, exit),
                   str_trim(display_without_colours(&step->arena, strbuf_str(&step->output))),
                   (double)(uv_hrtime() - step->start_ns) / 1e6};
    step->options.on_end(step->options.context, end);
}

static void keep_output(StrBuf *output, Str text) {
    strbuf_add(output, text);
    if (output->len < (size_t)MOST_KEPT_BYTES * 2) return;
    Str kept = str_skip(strbuf_str(output), output->len - MOST_KEPT_BYTES);
    if (str_contains(str_slice(kept, 0, kept.len - 1), S("\n"))) str_cut(&kept, '\n');
    memmove(output->ptr, kept.ptr, kept.len + 1);
    output->len = kept.len;
}

static void add_text(RunningStep *step, Str text) {
    if (step->has_ended) return;
    size_t at = step->mark.len ? str_find(text, step->mark, 0) : STR_NOT_FOUND;
    keep_output(&step->output, str_slice(text, 0, at));
    if (at == STR_NOT_FOUND) return;
    const char *code = str_to_c(&step->arena, str_skip(text, at + step->mark.len));
    end_step(step, (ProcessExit){.code = strtol(code, NULL, 10)});
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    RunningStep *step = context;
    while (bytes.len > 0) add_text(step, stream_take(&step->streams[is_stderr], &bytes));
}

static void on_process_exit(void *context, ProcessExit exit) {
    RunningStep *step = context;
    for (size_t i = 0; i < COUNT_OF(step->streams); i++)
        add_text(step, stream_flush(&step->streams[i]));
    end_step(step, exit);
    if (step->options.on_gone) step->options.on_gone(step->options.context);
    Arena arena = step->arena;
    arena_free(&arena);
}

// All that a process has started is killed when it exits, so a shell around the line stays behind.
static StrList inside_lasting_shell(RunningStep *step, StrList argv) {
    Arena *arena = &step->arena;
    step->mark = random_token(arena);
    Command outer = {0};
    command_add(arena, &outer, S("/bin/sh"));
    command_add(arena, &outer, S("-c"));
    command_add(arena, &outer,
                str_format(arena, "\"$@\" 2>&1; echo %.*s $?; command -p sleep 2147483647",
                           STR_ARG(step->mark)));
    command_add(arena, &outer, S("sh"));
    command_add_all(arena, &outer, argv);
    return outer.argv;
}

Process *step_start(const StepOptions *options) {
    Arena arena = {0};
    RunningStep *step = arena_new(&arena, RunningStep);
    step->arena = arena;
    step->options = *options;
    step->start_ns = uv_hrtime();
    step->output.arena = &step->arena;
    Command command = options->command;
    if (options->on_gone && !platform_is_windows)
        command.argv = inside_lasting_shell(step, command.argv);
    StrList changes = command_changes(&step->arena, &command);
    array_push(&step->arena, &changes,
               str_concat(&step->arena, S(STEP_VARIABLE "="), options->root));
    return process_start(options->loop,
                         &(ProcessOptions){.argv = command.argv,
                                           .cwd = command.cwd,
                                           .environment = options->system->environment,
                                           .variables = changes,
                                           .path_folders = command.path_folders,
                                           .context = step,
                                           .on_output = on_output,
                                           .on_exit = on_process_exit});
}
