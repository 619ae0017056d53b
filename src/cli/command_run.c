#include "cli/affected_run.h"
#include "cli/ci_run.h"
#include "cli/commands.h"
#include "cli/coverage_run.h"
#include "cli/dry_run.h"
#include "cli/json_lines.h"
#include "cli/run_view.h"
#include "cli/tally.h"
#include "cli/targets.h"
#include "front/failed.h"
#include "os/interrupt.h"
#include "os/pool.h"
#include "run/run.h"
#include "wire/debug_configuration.h"

#include <stdlib.h>

enum { TICK_MS = 80 };

typedef struct {
    Cli *cli;
    const Options *options;
    Arena scratch;
    bool is_debugging;
    uv_loop_t loop;
    bool is_scanning; // on another thread, which then owns the command's arena
    uint64_t started_at;
    FailedStore store;
    FailedLog log;
    CiRun ci;
    AffectedRun affected;
    RunView *view; // NULL with --json
    Run *run;      // NULL once it has ended
    CoverageRun coverage;
    uv_timer_t ticker;
    bool is_cancelled;
    RunTotals totals;
} Session;

static double elapsed_ms(const Session *session) {
    return (double)(uv_hrtime() - session->started_at) / 1e6;
}

static void print_json(Session *session, const Event *event) {
    if (!options_have(session->options, FLAG_JSON) || session->is_debugging) return;
    Cli *cli = session->cli;
    json_add_event(&cli->out.page.text, &session->scratch, cli->cwd, event);
    output_flush(&cli->out);
    arena_reset(&session->scratch);
}

// What is said outside a run goes to standard error, and with --json into events as well.
static void say(Session *session, EventKind kind, Error error) {
    Event event = {.kind = kind, .path = error.where.path, .text = error.message};
    ci_run_event(&session->ci, &session->scratch, &event, elapsed_ms(session));
    (kind == EVENT_ERROR ? cli_print_error : cli_print_note)(session->cli, error);
    print_json(session, &event);
}

static void say_all(Session *session, EventKind kind, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) say(session, kind, errors.items[i]);
}

static ExitCode end_without_running(Session *session, ErrorList errors) {
    say_all(session, EVENT_ERROR, errors);
    print_json(session, &(Event){.kind = EVENT_END, .duration_ms = elapsed_ms(session)});
    return errors.count > 0 ? EXIT_CANNOT_RUN : EXIT_OK;
}

static void print_configuration(Cli *cli, TerminalPlan *plan, size_t index) {
    JsonWriter json = {.out = &cli->out.page.text};
    Error error =
        debug_configuration_write(&json, cli->arena, cli->system, plan, index, SECRETS_AT_LAUNCH);
    if (error.code)
        array_push(cli->arena, &plan->problems, error);
    else
        page_end_line(&cli->out.page);
    output_flush(&cli->out);
}

static ExitCode show_plan(Session *session, const Plan *plan) {
    TerminalPlan shown = plan_for_terminal(session->cli->arena, plan);
    for (size_t i = 0; i < shown.notices.count; i++)
        say(session, EVENT_NOTICE, (Error){.message = shown.notices.items[i]});
    for (size_t i = 0; i < shown.commands.count; i++) {
        if (session->is_debugging)
            print_configuration(session->cli, &shown, i);
        else
            dry_run_print(session->cli, &shown.commands.items[i],
                          options_have(session->options, FLAG_JSON));
    }
    return end_without_running(session, shown.problems);
}

// A scan cannot be stopped, but it leaves nothing to clean up.
static _Noreturn void leave_scan(Session *session) {
    StrBuf line = {.arena = &session->scratch};
    if (options_have(session->options, FLAG_JSON)) {
        Event end = {.kind = EVENT_END, .duration_ms = elapsed_ms(session)};
        json_add_event(&line, &session->scratch, session->cli->cwd, &end);
    }
    (void)terminal_write(STREAM_OUT, strbuf_str(&line));
    _Exit(EXIT_INTERRUPTED);
}

static void cancel(void *context) {
    Session *session = context;
    if (session->is_scanning) leave_scan(session);
    if (!session->run) return;
    session->is_cancelled = true;
    if (session->view) run_view_set_stopping(session->view);
    run_cancel(session->run);
}

static void on_tick(uv_timer_t *ticker) {
    Session *session = ticker->data;
    if (session->view) run_view_tick(session->view, elapsed_ms(session));
    bool is_unheard = session->cli->out.state != STREAM_OPEN || terminal_reader_is_gone(STREAM_OUT);
    if (is_unheard && !session->is_cancelled) cancel(session);
}

static void on_event(void *context, const Event *event) {
    Session *session = context;
    Event shown = *event;
    coverage_run_event(&session->coverage, event, session->is_cancelled);
    if (event->kind == EVENT_END) {
        session->run = NULL;
        session->totals = event->totals;
        shown.duration_ms = elapsed_ms(session);
        uv_close((uv_handle_t *)&session->ticker, NULL);
    }
    ci_run_event(&session->ci, &session->scratch, &shown, elapsed_ms(session));
    arena_reset(&session->scratch);
    failed_log_event(&session->log, event);
    if (session->view) run_view_event(session->view, &shown, elapsed_ms(session));
    print_json(session, &shown);
}

static void run_to_end(Session *session, const Plan *plan) {
    uv_loop_t *loop = &session->loop;
    (void)uv_timer_init(loop, &session->ticker);
    session->ticker.data = session;
    (void)uv_timer_start(&session->ticker, on_tick, 0, TICK_MS);
    session->run = run_start(loop, plan, (EventSink){session, on_event});
    (void)uv_run(loop, UV_RUN_DEFAULT);
    ci_run_note_times(&session->ci, plan->selection);
    failed_log_save(&session->log, &session->store, plan->selection, !session->is_cancelled);
}

static ExitCode exit_code_of(const Session *session, const Selection *selection) {
    const RunTotals *totals = &session->totals;
    if (session->is_cancelled) return EXIT_INTERRUPTED;
    if (totals->setup_errors > 0 || session->coverage.has_failed) return EXIT_CANNOT_RUN;
    if (tally_verdict(totals) == STATUS_FAILED) return EXIT_TESTS_FAILED;
    if (totals->by_status[STATUS_CANCELLED] > 0) return EXIT_TESTS_FAILED;
    return tally_total(totals) > 0 || selection->is_share ? EXIT_OK : EXIT_CANNOT_RUN;
}

static ExitCode execute_plan(Session *session, const Search *search, const Plan *plan) {
    Cli *cli = session->cli;
    const Options *options = session->options;
    Catalog catalog = catalog_new(cli->arena, search->files);
    Rerun rerun = {&catalog, cli->host, cli->cwd, options->framework_args};
    session->log = (FailedLog){.arena = cli->arena, .catalog = &catalog};
    if (!options_have(options, FLAG_JSON))
        session->view =
            run_view_new(cli, plan->selection, &rerun, options_have(options, FLAG_VERBOSE));
    session->coverage = coverage_run_open(cli, options, session->view, search, plan);
    run_to_end(session, plan);
    if (session->view) run_view_delete(session->view);
    return exit_code_of(session, plan->selection);
}

typedef struct {
    Work work;
    Session *session;
    Search *search;
} Scan;

static void run_scan(Work *work) {
    const Scan *scan = (Scan *)work;
    if (options_have(scan->session->options, FLAG_FAILED))
        failed_scan(scan->search, &scan->session->store);
    else
        search_scan(scan->search);
    Session *session = scan->session;
    session->affected = affected_run_decide(session->cli, session->options, scan->search);
}

static void end_scan(Work *work) {
    (void)work; // the loop ends once the pool has closed
}

// On a thread, so that the loop hears Ctrl-C at once.
static void scan_targets(Session *session, Search *search) {
    Scan scan = {{.run = run_scan, .done = end_scan}, session, search};
    WorkPool *pool = work_pool_start(&session->loop, 1);
    if (!pool) {
        run_scan(&scan.work);
        return;
    }
    session->is_scanning = true;
    work_pool_submit(pool, &scan.work, false);
    work_pool_close(pool);
    (void)uv_run(&session->loop, UV_RUN_DEFAULT);
    session->is_scanning = false;
}

static ExitCode end_with_notice(Session *session, Str message) {
    say(session, EVENT_NOTICE, (Error){.message = message});
    Error error = coverage_run_skip(session->cli, session->options);
    return end_without_running(session, (ErrorList){&error, error.code ? 1 : 0, 1});
}

static ExitCode select_and_run(Session *session, Search *search) {
    Arena *arena = session->cli->arena;
    const Options *options = session->options;
    Error refusal = ci_run_open(&session->ci, session->cli, options, search->root);
    if (refusal.code) return end_without_running(session, (ErrorList){&refusal, 1, 1});
    scan_targets(session, search);
    ci_run_split(&session->ci, search->files);
    say_all(session, EVENT_NOTICE, search->notes);
    if (search->errors.count > 0) return end_without_running(session, search->errors);

    SelectionResult selected =
        selection_new(arena, (SelectionRequest){search->root, search->files, search->picks,
                                                options->name_pattern});
    if (selected.errors.count > 0) return end_without_running(session, selected.errors);
    affected_run_narrow(&session->affected, &selected.selection);
    if (selected.selection.files.count == 0)
        return end_with_notice(session, affected_run_nothing(&session->affected));
    ci_run_narrow(&session->ci, &selected.selection);
    if (selected.selection.files.count == 0)
        return end_with_notice(session,
                               S("This shard has nothing to run: the others have all the files."));
    affected_run_show(&session->affected, &selected.selection);
    selected.selection.ids_may_be_gone = options_have(options, FLAG_FAILED);
    Plan plan =
        plan_new(arena, session->cli->system, &selected.selection,
                 (PlanOptions){.update_snapshots = options_have(options, FLAG_UPDATE_SNAPSHOTS),
                               .coverage = options_want_coverage(options),
                               .jobs = options->jobs,
                               .extra_args = options->framework_args,
                               .debug = {session->is_debugging, options->port}});
    return options_have(options, session->is_debugging ? FLAG_JSON : FLAG_DRY_RUN)
               ? show_plan(session, &plan)
               : execute_plan(session, search, &plan);
}

static ExitCode run_in_loop(Session *session) {
    Cli *cli = session->cli;
    int status = uv_loop_init(&session->loop);
    if (status != 0) {
        Error error = {.message = str_format(cli->arena, "cannot start: %s", uv_strerror(status))};
        return end_without_running(session, (ErrorList){&error, 1, 1});
    }
    InterruptWatch *interrupts = interrupt_watch_start(&session->loop, cancel, session);
    Search search = search_open(cli, session->options);
    session->store = failed_store_of(cli->arena, cli->system, search.root);
    ExitCode code = select_and_run(session, &search);
    if (!ci_run_close(&session->ci) && code != EXIT_INTERRUPTED) code = EXIT_CANNOT_RUN;
    search_close(&search);
    interrupt_watch_stop(interrupts);
    (void)uv_run(&session->loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&session->loop);
    return code;
}

static ExitCode run_or_debug(Cli *cli, const Options *options, bool is_debugging) {
    Session session = {
        .cli = cli, .options = options, .is_debugging = is_debugging, .started_at = uv_hrtime()};
    ExitCode code = run_in_loop(&session);
    arena_free(&session.scratch);
    return code;
}

ExitCode command_run(Cli *cli, const Options *options) {
    return run_or_debug(cli, options, false);
}

ExitCode command_debug(Cli *cli, const Options *options) {
    return run_or_debug(cli, options, true);
}
