#include "cli/ci_run.h"

#include "base/path.h"
#include "os/files.h"
#include "os/writing.h"

static Str path_of(const CiRun *ci, Str typed) {
    return path_resolve(ci->cli->arena, ci->cli->cwd, typed);
}

static FileKind kind_of(const CiRun *ci, Str path) {
    return ci->cli->host->kind_of(ci->cli->host, path);
}

static Error write_junit(const CiRun *ci, const JunitReport *report) {
    Arena *arena = ci->cli->arena;
    return file_write(arena, path_of(ci, ci->options->junit_path), junit_text(arena, report));
}

// Until the real report replaces it, the file says that the run did not end. So a jtr that is
// killed leaves no green report of an earlier run.
static Error open_junit(CiRun *ci) {
    Arena *arena = ci->cli->arena;
    Str path = path_of(ci, ci->options->junit_path);
    JunitReport *unfinished = junit_new(arena, ci->cli->host, ci->root);
    junit_event(unfinished, arena,
                &(Event){.kind = EVENT_ERROR, .text = S("jtr was stopped before the run ended.")});
    Error error = kind_of(ci, path) == FILE_OTHER ? (Error){0} : write_junit(ci, unfinished);
    if (error.code) return error;
    ci->junit = junit_new(arena, ci->cli->host, ci->root);
    return error;
}

static Error open_timings(CiRun *ci) {
    const Options *options = ci->options;
    Error error = {0};
    if (!options->save_timings_path.len) return error;
    Str path = path_of(ci, options->save_timings_path);
    // An empty file is what mktemp leaves.
    if (kind_of(ci, path) == FILE_REGULAR && file_facts(path).size > 0)
        error = timings_read(&ci->saved, ci->cli->host, path);
    ci->saves_timings = !error.code && !options_have(options, FLAG_DRY_RUN);
    return error;
}

Error ci_run_open(CiRun *ci, Cli *cli, const Options *options) {
    *ci = (CiRun){.cli = cli,
                  .options = options,
                  .saved = {.arena = cli->arena},
                  .stopwatch = {.arena = cli->arena}};
    Error error = {0};
    if (!options_have(options, FLAG_DRY_RUN)) {
        ci->root = search_root_of(cli->arena, cli->system, cli->cwd);
        ci->annotations = annotations_new(cli->arena, cli->host, ci->root);
        if (options->junit_path.len) error = open_junit(ci);
    }
    return error.code ? error : open_timings(ci);
}

// The runner reads both streams, and with --json standard output holds nothing else.
static void print_commands(const CiRun *ci, Str text) {
    if (text.len == 0) return;
    Output *output = options_have(ci->options, FLAG_JSON) ? &ci->cli->err : &ci->cli->out;
    strbuf_add(&output->page.text, text);
    output_flush(output);
}

void ci_run_event(CiRun *ci, Arena *scratch, const Event *event, double now_ms) {
    if (ci->annotations) print_commands(ci, annotations_event(ci->annotations, scratch, event));
    if (ci->junit) junit_event(ci->junit, scratch, event);
    if (ci->saves_timings) stopwatch_event(&ci->stopwatch, event, now_ms);
}

static bool succeeded(const CiRun *ci, Error error) {
    if (error.code) cli_print_error(ci->cli, error);
    return !error.code;
}

bool ci_run_close(CiRun *ci, const RunPlan *plan) {
    Arena *arena = ci->cli->arena;
    bool is_written = !ci->junit || succeeded(ci, write_junit(ci, ci->junit));
    if (ci->saves_timings) {
        for (size_t i = 0; i < plan->scopes.count; i++)
            stopwatch_save(&ci->stopwatch, &plan->scopes.items[i]->selection, &ci->saved);
        for (size_t i = 0; i < plan->inner_scopes.count; i++)
            stopwatch_save(&ci->stopwatch, &plan->inner_scopes.items[i]->selection, &ci->saved);
        Str path = path_of(ci, ci->options->save_timings_path);
        is_written &= succeeded(ci, file_write(arena, path, timings_text(arena, &ci->saved)));
    }
    if (ci->annotations) print_commands(ci, annotations_text(arena, ci->annotations));
    return is_written;
}
