#include "base/path.h"
#include "cli/commands.h"
#include "cli/json_lines.h"
#include "cli/targets.h"
#include "cli/watch_run.h"
#include "front/catalog.h"
#include "os/interrupt.h"
#include "os/keys.h"
#include "plan/outline.h"

#include <limits.h>

enum {
    TICK_MS = 80,
    IDLE_TICK_MS = 1000,
    WORKERS = 3, // for a look at the disk, a plan, and coverage
};

typedef struct {
    WatchStage stage;
    uv_loop_t loop;
    uv_timer_t ticker;
    InterruptWatch *interrupts;
    Keys *keys; // may be NULL
    WatchRun *run;
    Arena notes_arena;
    StrList notes; // that wait for the run's end, as its progress is drawn over other text
    ExitCode code;
} Session;

static bool prints_json(const Session *session) {
    return options_have(session->stage.options, FLAG_JSON);
}

static void show_hint(Session *session) {
    static const char *const hints[][2] = {
        {"a", "all"}, {"f", "failed"}, {"u", "update snapshots"}, {"q", "quit"}};
    Output *out = &session->stage.cli->out;
    page_end_line(&out->page);
    page_add(&out->page, STYLE_DIM, S("Waiting for changes."));
    for (size_t i = 0; keys_are_typed(session->keys) && i < COUNT_OF(hints); i++) {
        page_format(&out->page, STYLE_BOLD, "  %s", hints[i][0]);
        page_format(&out->page, STYLE_DIM, " %s", hints[i][1]);
    }
    page_end_line(&out->page);
    output_flush(out);
}

static void show_notes(Session *session) {
    for (size_t i = 0; i < session->notes.count; i++)
        cli_print_note(session->stage.cli, (Error){.message = session->notes.items[i]});
    arena_free(&session->notes_arena);
    session->notes = (StrList){0};
}

static void on_notice(void *context, Str message) {
    Session *session = context;
    array_push(&session->notes_arena, &session->notes, str_copy(&session->notes_arena, message));
    if (!session->run) show_notes(session);
}

static void close_handles(Session *session) {
    if (session->keys) keys_close(session->keys);
    uv_close((uv_handle_t *)&session->ticker, NULL);
    interrupt_watch_stop(session->interrupts);
    work_pool_close(session->stage.pool);
    warm_pool_switch(&session->stage.group.warm, false);
}

// A second call kills what the first has asked to stop.
static void quit(Session *session, ExitCode code) {
    if (session->run) watch_run_cancel(session->run);
    if (!session->stage.watch) return;
    session->code = code;
    watch_close(session->stage.watch);
    session->stage.watch = NULL;
    if (!session->run) close_handles(session);
}

static void on_interrupt(void *context) {
    quit(context, EXIT_INTERRUPTED);
}

static void on_tick(uv_timer_t *ticker) {
    Session *session = ticker->data;
    if (session->run) watch_run_tick(session->run);
    bool is_unheard =
        session->stage.cli->out.state != STREAM_OPEN || terminal_reader_is_gone(STREAM_OUT);
    if (is_unheard && session->stage.watch) quit(session, EXIT_INTERRUPTED);
}

static void tick_every(Session *session, uint64_t interval_ms) {
    (void)uv_timer_start(&session->ticker, on_tick, interval_ms, interval_ms);
}

static void on_key(void *context, char key) {
    Session *session = context;
    OrderKind kind = ORDER_NONE;
    switch (key) {
    case KEY_INTERRUPT: quit(session, EXIT_INTERRUPTED); break;
    case KEY_END_OF_INPUT:
    case 'q': quit(session, EXIT_OK); break;
    case '\r':
    case '\n':
    case 'a': kind = ORDER_ALL; break;
    case 'f': kind = ORDER_FAILED; break;
    case 'u': kind = ORDER_UPDATE_SNAPSHOTS; break;
    default: break;
    }
    if (kind && session->stage.watch) watch_ask(session->stage.watch, kind);
}

static void start_run(void *context, const WatchOrder *order) {
    Session *session = context;
    session->run = watch_run_start(&session->stage, order);
    tick_every(session, TICK_MS);
}

static void cancel_run(void *context) {
    watch_run_cancel(((Session *)context)->run);
}

static void on_run_over(void *context, bool has_shown_anything) {
    Session *session = context;
    Watch *watch = session->stage.watch;
    session->run = NULL;
    show_notes(session);
    if (!watch) {
        close_handles(session);
        return;
    }
    watch_run_ended(watch);
    tick_every(session, IDLE_TICK_MS);
    if (has_shown_anything && !prints_json(session) && watch_status(watch).due_files == 0)
        show_hint(session);
}

// Lines move with every edit, and ids do not.
static void keep_pick(Arena *out, Catalog *catalog, Pick pick, PickList *kept) {
    const CatalogFile *file = pick.line ? catalog_file(catalog, pick.path) : NULL;
    TestList nodes = file ? outline_at_line(out, file->file, pick.line) : (TestList){0};
    if (nodes.count == 0) array_push(out, kept, pick);
    for (size_t i = 0; i < nodes.count; i++)
        array_push(out, kept, (Pick){.path = pick.path, .id = str_copy(out, nodes.items[i]->id)});
}

static void add_errors(Arena *out, ErrorList *list, ErrorList more) {
    for (size_t i = 0; i < more.count; i++) {
        Error error = more.items[i];
        error.message = str_copy(out, error.message);
        error.where.path = str_copy(out, error.where.path);
        array_push(out, list, error);
    }
}

// Only files are checked here: a folder may get its first test later.
static ErrorList take_targets(WatchStage *stage) {
    Cli *cli = stage->cli;
    Search search = search_open(cli, stage->options);
    PickList targets = search.picks;
    search.picks = (PickList){0};
    for (size_t i = 0; i < targets.count; i++) {
        if (cli->host->kind_of(cli->host, targets.items[i].path) != FILE_FOLDER)
            array_push(cli->arena, &search.picks, targets.items[i]);
    }
    if (search.picks.count > 0) search_scan(&search);
    ErrorList errors = {0};
    add_errors(cli->arena, &errors, search.errors);
    SelectionRequest request = {search.root, search.files, search.picks,
                                stage->options->name_pattern};
    ErrorList mistakes = selection_new(cli->arena, request).errors;
    if (search.errors.count == 0 && mistakes.count > 0 &&
        (search.picks.count > 0 || mistakes.items[0].code == ERROR_USAGE))
        add_errors(cli->arena, &errors, mistakes);
    Catalog catalog = catalog_new(cli->arena, search.files);
    for (size_t i = 0; i < targets.count; i++)
        keep_pick(cli->arena, &catalog, targets.items[i], &stage->picks);
    if (targets.count == 0)
        array_push(cli->arena, &stage->picks, (Pick){.path = cli->cwd, .label = cli->cwd});
    search_close(&search);
    return errors;
}

static ExitCode refuse(const Session *session, ErrorList errors) {
    Cli *cli = session->stage.cli;
    cli_print_errors(cli, errors);
    if (!prints_json(session)) return EXIT_CANNOT_RUN;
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

static void open_handles(Session *session) {
    WatchStage *stage = &session->stage;
    const Cli *cli = stage->cli;
    Str lcov = stage->options->lcov_path;
    WatchArea area = {.folder = cli->cwd};
    for (size_t i = 0; i < stage->picks.count; i++)
        array_push(cli->arena, &area.paths, stage->picks.items[i].path);
    session->interrupts = interrupt_watch_start(stage->loop, on_interrupt, session);
    session->keys = keys_open(stage->loop, on_key, session);
    (void)uv_timer_init(stage->loop, &session->ticker);
    session->ticker.data = session;
    stage->watch = watch_new(
        &(WatchOptions){.system = cli->system,
                        .loop = stage->loop,
                        .pool = stage->pool,
                        .areas = &area,
                        .area_count = 1,
                        .own_file = lcov.len > 0 ? path_resolve(cli->arena, cli->cwd, lcov) : lcov,
                        .observer = {session, start_run, cancel_run, on_notice, NULL}});
    watch_set_runs_all(stage->watch, options_have(stage->options, FLAG_ALL));
}

ExitCode command_watch(Cli *cli, const Options *options) {
    Session session = {.stage = {.cli = cli,
                                 .options = options,
                                 .loop = &session.loop,
                                 .group = {.most_processes = UINT_MAX, .warm.is_on = true},
                                 .context = &session,
                                 .on_run_over = on_run_over}};
    ErrorList errors = take_targets(&session.stage);
    if (errors.count > 0) return refuse(&session, errors);
    if (uv_loop_init(&session.loop) == 0) {
        session.stage.pool = work_pool_start(&session.loop, WORKERS);
        if (session.stage.pool) open_handles(&session);
        (void)uv_run(&session.loop, UV_RUN_DEFAULT);
        (void)uv_loop_close(&session.loop);
    }
    Error error = {.message = S("cannot start: the system has no thread or descriptor left")};
    return session.stage.pool ? session.code : refuse(&session, (ErrorList){&error, 1, 1});
}
