#include "cli/run_output.h"

#include "base/path.h"
#include "cli/coverage_view.h"
#include "cli/dry_run.h"
#include "cli/json_lines.h"
#include "cli/run_view.h"
#include "cli/totals.h"
#include "coverage/report.h"
#include "os/writing.h"
#include "wire/debug_configuration.h"

#include <stdlib.h>

enum { MOST_SHOWN_REASONS = 20, MOST_SHOWN_REASONS_IN_WATCH = 8 };

struct RunOutput {
    Arena arena;
    Arena scratch;
    Cli *command;
    Cli cli; // has this run's arena, so that a watch does not grow
    const Options *options;
    const EngineRun *run;
    CiRun *ci;
    Catalog catalog;
    Rerun rerun;
    RunView *view; // NULL with --json, and until tests are queued
    size_t reason_count;
    bool has_queued;
    bool has_own_error;
};

RunOutput *run_output_new(Cli *cli, const Options *options, const EngineRun *run, CiRun *ci) {
    RunOutput *output = heap_alloc(sizeof(RunOutput));
    *output = (RunOutput){.command = cli, .options = options, .run = run, .ci = ci};
    output->cli = cli_like(&output->arena, cli);
    output->cli.is_quiet = amount_of(&output->cli, options) == AMOUNT_QUIET;
    return output;
}

static bool has_flag(const RunOutput *output, FlagId flag) {
    return options_have(output->options, flag);
}

static void flush(RunOutput *output) {
    output_flush(&output->cli.out);
    if (output->cli.out.state != STREAM_OPEN) output->command->out.state = output->cli.out.state;
    arena_reset(&output->scratch);
}

static void add_heading(RunOutput *output) {
    static const char *const titles[] = {[ORDER_AFFECTED] = "Affected tests",
                                         [ORDER_ALL] = "All tests",
                                         [ORDER_POSTPONED] = "Due tests",
                                         [ORDER_FAILED] = "Failed tests",
                                         [ORDER_UPDATE_SNAPSHOTS] = "Updating snapshots"};
    Page *page = &output->cli.out.page;
    if (!titles[output->run->order]) return;
    page_end_line(page);
    page_format(page, STYLE_BOLD, "── %s ──", titles[output->run->order]);
    page_end_line(page);
}

static void add_after_reasons(Page *page, size_t hidden) {
    if (hidden) {
        page_format(page, STYLE_DIM, "and %zu more; --verbose shows why", hidden);
        page_end_line(page);
    }
    page_end_line(page);
}

static void show_reason(RunOutput *output, const Event *event) {
    const EngineRun *run = output->run;
    // The standard output of a dry run is a script.
    Output *stream = run->request.only_plans ? &output->cli.err : &output->cli.out;
    size_t most = run->order ? MOST_SHOWN_REASONS_IN_WATCH : MOST_SHOWN_REASONS;
    if (run->request.only_plans || has_flag(output, FLAG_VERBOSE)) most = SIZE_MAX;
    // Without a change to explain, the reasons say only why no pass was reused.
    if (most != SIZE_MAX && run->request.reuses_passes && !request_names_changes(&run->request))
        return;
    size_t count = ++output->reason_count;
    if (count <= most) {
        page_add_location(&stream->page, &output->scratch, STYLE_PLAIN,
                          (Location){.path = event->path});
        page_spaces(&stream->page, 2);
        page_add(&stream->page, STYLE_DIM, event->text);
        page_end_line(&stream->page);
    }
    if (count == run->plan.picked.count)
        add_after_reasons(&stream->page, count > most ? count - most : 0);
    output_flush(stream);
}

static void open_view(RunOutput *output) {
    Cli *cli = &output->cli;
    const RunPlan *plan = &output->run->plan;
    output->rerun = (Rerun){&output->catalog, cli->host, cli->cwd, output->options->framework_args,
                            output->options->choosing};
    output->view = run_view_new(cli, plan->test_count, plan->catalog.files.count, &output->rerun,
                                amount_of(cli, output->options));
}

// Before the tests, a step's line is begun when it starts and completed when it ends.
static void show_step(RunOutput *output, const Event *event) {
    Page *page = output->view ? run_view_page(output->view) : &output->cli.out.page;
    if (event->kind == (output->view ? EVENT_STEP_END : EVENT_STEP_START)) {
        Str folder = path_relative(&output->scratch, output->cli.cwd, event->folder);
        if (!str_is(folder, ".")) page_format(page, STYLE_DIM, "%.*s ", STR_ARG(folder));
        page_add(page, STYLE_DIM, S("$ "));
        page_add(page, STYLE_PLAIN, event->text);
    }
    if (event->kind == EVENT_STEP_START) return;
    page_spaces(page, 2);
    page_add(page, status_style(event->status), status_mark(event->status));
    page_spaces(page, 1);
    page_add_duration(page, event->duration_ms);
    page_end_line(page);
}

static bool is_part_of_suite(const RunOutput *output) {
    const Options *options = output->options;
    const Choosing *choosing = &options->choosing;
    if (output->run->request.reports_whole_coverage) return false;
    return options->targets.count + choosing->projects.count + choosing->frameworks.count +
                   choosing->tags.count >
               0 ||
           has_flag(output, FLAG_ID | FLAG_NAME_PATTERN | FLAG_FAILED | FLAG_RELATED |
                                FLAG_CHANGED | FLAG_SHARD | FLAG_EXCLUDE);
}

static void show_as_text(RunOutput *output, const Event *event) {
    if (event->kind == EVENT_PLANNED) add_heading(output);
    bool is_step = event->kind == EVENT_STEP_START || event->kind == EVENT_STEP_END;
    if (is_step && !output->cli.is_quiet) show_step(output, event);
    if (event->kind == EVENT_PICKED && !output->cli.is_quiet) show_reason(output, event);
    if (event->kind == EVENT_QUEUED)
        output->catalog = output->run->plan.catalog; // it may have grown
    if (event->kind == EVENT_QUEUED && !output->view) open_view(output);
    if (!output->view) return;
    // A test may be paused after it has printed, so its output cannot wait for its verdict.
    if (event->kind == EVENT_OUTPUT && output->run->request.options.debug.session) {
        run_view_print(output->view, event->text);
        return;
    }
    if (event->kind == EVENT_MEASURED)
        coverage_view_show(run_view_appendix(output->view), &output->arena, output->run->coverage,
                           is_part_of_suite(output) && !has_flag(output, FLAG_VERBOSE));
    if (output->run->is_cancelled) run_view_set_stopping(output->view, output->run->has_bailed);
    run_view_event(output->view, event, engine_elapsed_ms(output->run));
}

static void show_as_json(RunOutput *output, const Event *event) {
    Cli *cli = &output->cli;
    // The lines of `jtr debug --json` are launch configurations alone.
    if (output->run->request.options.debug.is_on) return;
    if (event->kind == EVENT_MEASURED)
        json_add_coverage(&cli->out.page.text, &output->scratch, cli->cwd, output->run->coverage);
    else
        json_add_event(&cli->out.page.text, &output->scratch, cli->cwd, event);
}

static void show(RunOutput *output, const Event *event) {
    if (output->ci)
        ci_run_event(output->ci, &output->scratch, event, engine_elapsed_ms(output->run));
    // What is said before any test is queued goes to standard error, also with --json.
    Error said = {.message = event->text, .where = event->where};
    if (!output->has_queued && event->kind == EVENT_ERROR) cli_print_error(&output->cli, said);
    if (!output->has_queued && event->kind == EVENT_NOTICE) cli_print_note(&output->cli, said);
    output->has_queued |= event->kind == EVENT_QUEUED;
    (has_flag(output, FLAG_JSON) ? show_as_json : show_as_text)(output, event);
    flush(output);
}

static void show_own_error(RunOutput *output, Error error) {
    if (!error.code) return;
    output->has_own_error = true;
    if (output->view)
        page_add_error(run_view_appendix(output->view), &output->arena, error);
    else
        show(output, &(Event){.kind = EVENT_ERROR,
                              .path = error.where.path,
                              .where = error.where,
                              .text = error.message});
}

static void write_lcov(RunOutput *output) {
    Cli *cli = &output->cli;
    Str path = path_resolve(cli->arena, cli->cwd, output->options->lcov_path);
    show_own_error(output, file_write(cli->arena, path,
                                      lcov_write(cli->arena, output->run->coverage, cli->cwd)));
}

static void show_commands(RunOutput *output) {
    Cli *cli = &output->cli;
    const TerminalPlan *plan = &output->run->plan.terminal;
    for (size_t i = 0; i < plan->commands.count; i++) {
        if (!output->run->request.options.debug.is_on) {
            dry_run_print(cli, &plan->commands.items[i], has_flag(output, FLAG_JSON));
            continue;
        }
        JsonWriter json = {.out = &cli->out.page.text};
        Error error =
            debug_configuration_write(&json, cli->arena, cli->system, plan, i, SECRETS_AT_LAUNCH);
        if (!error.code) page_end_line(&cli->out.page);
        show_own_error(output, error);
    }
}

static ExitCode exit_code_of(const RunOutput *output, const RunTotals *totals) {
    if (output->run->is_cancelled && !output->run->has_bailed) return EXIT_INTERRUPTED;
    if (totals->setup_errors > 0 || output->has_own_error) return EXIT_CANNOT_RUN;
    bool has_failed =
        totals_verdict(totals) == STATUS_FAILED || totals->by_status[STATUS_CANCELLED] > 0;
    return has_failed ? EXIT_TESTS_FAILED : EXIT_OK;
}

ExitCode run_output_event(RunOutput *output, const Event *event) {
    const RunRequest *request = &output->run->request;
    bool is_end = event->kind == EVENT_END;
    if (is_end && request->only_plans) show_commands(output);
    // With nothing to run the file is emptied, because a later step will expect it.
    bool ran_nothing =
        is_end && !request->only_plans && !output->has_queued && event->totals.errors == 0;
    if (has_flag(output, FLAG_LCOV) && (event->kind == EVENT_MEASURED || ran_nothing))
        write_lcov(output);
    show(output, event);
    if (!is_end) return EXIT_OK;
    ExitCode code = exit_code_of(output, &event->totals);
    if (output->view) run_view_delete(output->view);
    arena_free(&output->scratch);
    arena_free(&output->arena);
    free(output);
    return code;
}

void run_output_tick(RunOutput *output) {
    if (!output->view) return;
    if (output->run->is_cancelled) run_view_set_stopping(output->view, output->run->has_bailed);
    run_view_tick(output->view, engine_elapsed_ms(output->run));
    flush(output);
}

ExitCode run_output_refuse(Cli *cli, const Options *options, ErrorList errors) {
    cli_print_errors(cli, errors);
    if (!options_have(options, FLAG_JSON)) return EXIT_CANNOT_RUN;
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        json_add_event(
            &cli->out.page.text, cli->arena, cli->cwd,
            &(Event){.kind = EVENT_ERROR, .path = error.where.path, .text = error.message});
    }
    json_add_event(&cli->out.page.text, cli->arena, cli->cwd, &(Event){.kind = EVENT_END});
    output_flush(&cli->out);
    return EXIT_CANNOT_RUN;
}
