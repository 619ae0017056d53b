#include "cli/watch_run.h"

#include "base/path.h"
#include "cli/affected_run.h"
#include "cli/coverage_run.h"
#include "cli/json_lines.h"
#include "cli/run_view.h"
#include "front/failed.h"
#include "watch/narrowing.h"

#include <stdlib.h>

enum { MOST_SHOWN_REASONS = 8 };

struct WatchRun {
    Work work;
    WatchStage *stage;
    Arena arena; // the worker's until the run is planned
    Arena scratch;
    Cli cli; // with that arena, so that a watch does not grow
    WatchOrder order;
    uint64_t started_at;

    Search search;
    FailedStore store;
    Selection selection;
    Plan plan;

    Catalog catalog;
    Rerun rerun;
    FailedLog log;
    RunView *view; // NULL with --json
    CoverageRun coverage;
    Run *run;
    bool is_cancelled;
};

static double elapsed_ms(const WatchRun *run) {
    return (double)(uv_hrtime() - run->started_at) / 1e6;
}

static bool prints_json(const WatchRun *run) {
    return options_have(run->stage->options, FLAG_JSON);
}

static void find_files(WatchRun *run) {
    Search *search = &run->search;
    OrderKind kind = run->order.kind;
    PickList targets = run->stage->picks;
    search->picks = targets;
    if (kind == ORDER_FAILED || kind == ORDER_UPDATE_SNAPSHOTS) {
        failed_scan(search, &run->store);
        if (kind == ORDER_FAILED || search->picks.count > 0) return;
        search->errors.count = 0;
    }
    search->picks = targets;
    order_scan(search, &run->order);
}

static void make_plan(Work *work) {
    WatchRun *run = (WatchRun *)work;
    const Options *options = run->stage->options;
    Arena *arena = &run->arena;
    Search *search = &run->search;
    *search = search_new(arena, run->cli.system, run->cli.cwd);
    run->store = failed_store_of(arena, run->cli.system, search->root);
    find_files(run);
    if (search->picks.count == 0) return;
    SelectionResult selected =
        selection_new(arena, (SelectionRequest){search->root, search->files, search->picks,
                                                options->name_pattern});
    run->selection = selected.selection;
    run->selection.ids_may_be_gone = true;
    if (run->selection.files.count == 0 && run->order.kind != ORDER_AFFECTED)
        search->errors = selected.errors;
    PlanOptions how = {.update_snapshots = run->order.kind == ORDER_UPDATE_SNAPSHOTS,
                       .coverage = options_want_coverage(options),
                       .jobs = options->jobs,
                       .extra_args = options->framework_args,
                       .leading_files = failures_first(arena, &run->selection, &run->store)};
    run->plan = plan_new(arena, run->cli.system, &run->selection, how);
}

static void print_json(WatchRun *run, const Event *event) {
    if (!prints_json(run)) return;
    json_add_event(&run->cli.out.page.text, &run->scratch, run->cli.cwd, event);
    output_flush(&run->cli.out);
    arena_reset(&run->scratch);
}

static void say_all(WatchRun *run, EventKind kind, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        (kind == EVENT_ERROR ? cli_print_error : cli_print_note)(&run->cli, error);
        print_json(run, &(Event){.kind = kind, .path = error.where.path, .text = error.message});
    }
}

static void show_reasons(WatchRun *run) {
    Page *page = &run->cli.out.page;
    bool shows_all = prints_json(run) || options_have(run->stage->options, FLAG_VERBOSE);
    size_t count = 0;
    for (size_t i = 0; i < run->order.files.count; i++) {
        DueFile due = run->order.files.items[i];
        if (map_get(&run->catalog.files, due.path) && (++count <= MOST_SHOWN_REASONS || shows_all))
            affected_add_reason(page, &run->scratch, due.path, due.reason, prints_json(run));
    }
    if (count > MOST_SHOWN_REASONS && !shows_all) {
        page_format(page, STYLE_DIM, "and %zu more", count - MOST_SHOWN_REASONS);
        page_end_line(page);
    }
    if (count > 0 && !prints_json(run)) page_end_line(page);
}

static void show_heading(WatchRun *run) {
    static const char *const titles[] = {[ORDER_AFFECTED] = "Affected tests",
                                         [ORDER_ALL] = "All tests",
                                         [ORDER_FAILED] = "Failed tests",
                                         [ORDER_UPDATE_SNAPSHOTS] = "Updating snapshots"};
    Page *page = &run->cli.out.page;
    if (!prints_json(run) && run->order.kind != ORDER_FIRST) {
        page_end_line(page);
        page_format(page, STYLE_BOLD, "── %s ──", titles[run->order.kind]);
        page_end_line(page);
    }
    show_reasons(run);
    output_flush(&run->cli.out);
}

static void leave(WatchRun *run, bool has_shown_anything) {
    WatchStage *stage = run->stage;
    if (run->cli.out.state != STREAM_OPEN) stage->cli->out.state = run->cli.out.state;
    if (run->view) run_view_delete(run->view);
    search_close(&run->search);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    free(run);
    stage->on_run_over(stage->context, has_shown_anything);
}

static void show_event(WatchRun *run, const Event *event) {
    Event shown = *event;
    if (event->kind == EVENT_END) shown.duration_ms = elapsed_ms(run);
    if (run->view) run_view_event(run->view, &shown, elapsed_ms(run));
    print_json(run, &shown);
}

static void on_event(void *context, const Event *event) {
    WatchRun *run = context;
    coverage_run_event(&run->coverage, event, run->is_cancelled);
    failed_log_event(&run->log, event);
    if (run->stage->watch) watch_run_event(run->stage->watch, event);
    if (event->kind == EVENT_END)
        failed_log_save(&run->log, &run->store, &run->selection, !run->is_cancelled);
    show_event(run, event);
    if (event->kind == EVENT_END) leave(run, true);
}

// A run of some of a file's tests leaves nothing in the store.
static bool watches_whole_files(const WatchStage *stage) {
    for (size_t i = 0; i < stage->picks.count; i++) {
        if (stage->picks.items[i].id.len > 0) return false;
    }
    return stage->options->name_pattern.len == 0;
}

static void begin(WatchRun *run) {
    WatchStage *stage = run->stage;
    Cli *cli = &run->cli;
    run->rerun = (Rerun){&run->catalog, cli->host, cli->cwd, stage->options->framework_args};
    run->log = (FailedLog){.arena = &run->arena, .catalog = &run->catalog};
    if (!prints_json(run))
        run->view = run_view_new(cli, &run->selection, &run->rerun,
                                 options_have(stage->options, FLAG_VERBOSE));
    run->coverage = coverage_run_open(cli, stage->options, run->view, &run->search, &run->plan);
    run->coverage.shows_store = watches_whole_files(stage);
    run->run = run_group_start(&stage->group, stage->loop, &run->plan, (EventSink){run, on_event});
}

static void on_planned(Work *work) {
    WatchRun *run = (WatchRun *)work;
    bool has_files = run->selection.files.count > 0;
    if (run->stage->watch) watch_run_planned(run->stage->watch, &run->selection);
    if (run->is_cancelled || (!has_files && run->search.errors.count == 0)) {
        leave(run, false);
        return;
    }
    run->catalog = catalog_new(&run->arena, run->search.files);
    show_heading(run);
    say_all(run, EVENT_NOTICE, run->search.notes);
    say_all(run, EVENT_ERROR, run->search.errors);
    if (has_files) {
        begin(run);
        return;
    }
    print_json(run, &(Event){.kind = EVENT_END, .duration_ms = elapsed_ms(run)});
    leave(run, true);
}

WatchRun *watch_run_start(WatchStage *stage, const WatchOrder *order) {
    WatchRun *run = heap_alloc(sizeof(WatchRun));
    *run = (WatchRun){
        .work = {.run = make_plan, .done = on_planned}, .stage = stage, .started_at = uv_hrtime()};
    run->order = watch_order_copy(&run->arena, order);
    run->cli = cli_new(&run->arena, stage->cli->system);
    work_pool_submit(stage->pool, &run->work, true);
    return run;
}

void watch_run_cancel(WatchRun *run) {
    run->is_cancelled = true;
    if (run->view) run_view_set_stopping(run->view);
    if (run->run) run_cancel(run->run);
}

void watch_run_tick(WatchRun *run) {
    if (run->view) run_view_tick(run->view, elapsed_ms(run));
}
