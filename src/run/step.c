#include "run/step.h"

#include "base/display.h"
#include "framework/runner.h"
#include "run/stream.h"

enum { MOST_KEPT_BYTES = 32 << 10 };

typedef struct {
    Arena arena;
    StepOptions options;
    uint64_t start_ns;
    OutputStream streams[2]; // stdout, stderr
    StrBuf output;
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

static void add_text(RunningStep *step, Str text) {
    if (!text.len) return;
    StrBuf *output = &step->output;
    strbuf_add(output, text);
    if (output->len < (size_t)MOST_KEPT_BYTES * 2) return;
    Str kept = str_skip(strbuf_str(output), output->len - MOST_KEPT_BYTES);
    str_cut(&kept, '\n');
    if (kept.len) memmove(output->ptr, kept.ptr, kept.len);
    output->len = kept.len;
    output->ptr[kept.len] = '\0';
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    RunningStep *step = context;
    while (bytes.len > 0) add_text(step, stream_take(&step->streams[is_stderr], &bytes));
}

static Str describe_exit(Arena *out, ProcessExit exit) {
    if (exit.problem.len) return str_concat(out, S("could not be started: "), exit.problem);
    if (exit.signal.len) return str_concat(out, S("was killed by "), exit.signal);
    return str_format(out, "exited with code %lld", (long long)exit.code);
}

static void on_process_exit(void *context, ProcessExit exit) {
    RunningStep *step = context;
    for (size_t i = 0; i < COUNT_OF(step->streams); i++)
        add_text(step, stream_flush(&step->streams[i]));
    StepEnd end = {exit.code != 0 || exit.signal.len || exit.problem.len,
                   describe_exit(&step->arena, exit),
                   str_trim(display_without_colours(&step->arena, strbuf_str(&step->output))),
                   (double)(uv_hrtime() - step->start_ns) / 1e6};
    step->options.on_end(step->options.context, end);
    Arena arena = step->arena;
    arena_free(&arena);
}

Process *step_start(const StepOptions *options) {
    Arena arena = {0};
    RunningStep *step = arena_new(&arena, RunningStep);
    step->arena = arena;
    step->options = *options;
    step->start_ns = uv_hrtime();
    step->output.arena = &step->arena;
    const Command *command = &options->command;
    StrList changes = command_changes(&step->arena, command);
    array_push(&step->arena, &changes,
               str_concat(&step->arena, S(STEP_VARIABLE "="), options->root));
    return process_start(options->loop,
                         &(ProcessOptions){.argv = command->argv,
                                           .cwd = command->cwd,
                                           .environment = options->system->environment,
                                           .variables = changes,
                                           .path_folders = command->path_folders,
                                           .context = step,
                                           .on_output = on_output,
                                           .on_exit = on_process_exit});
}
