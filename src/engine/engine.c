// The life of a run, from its request to its last event.
#include "coverage/state.h"
#include "engine/active_run.h"
#include "engine/coverage_collector.h"
#include "engine/observer.h"
#include "engine/usage_collector.h"
#include "engine/verdict_log.h"
#include "impact/bodies.h"
#include "os/files.h"
#include "tree/test_index.h"

#include <stdlib.h>

// One plan being carried out. A scope gets a second pass if the first could not find a test that
// had failed.
struct Pass {
    ActiveRun *owner;
    size_t scope;
    const Plan *plan;
    Run *run; // NULL once it has ended
    VerdictLog *log;
    Map results;  // the ids that have had one, if a second pass may follow
    Map reported; // those of the pass before, which are not reported again
    bool is_second;
    Observer *observer;
    UsageCollector *usage;        // NULL if nothing is recorded
    CoverageCollector *collector; // NULL without coverage
};

static ActiveRun *active_run_of(const EngineRun *run) {
    return (ActiveRun *)((char *)run - offsetof(ActiveRun, shared));
}

static ScopePlan *scope_of(const Pass *pass) {
    return pass->owner->shared.plan.scopes.items[pass->scope];
}

// NULL unless the present watch has started the run.
static Watch *watch_of(const ActiveRun *run) {
    if (run->outer) run = run->outer;
    return run->engine->watch_run == run ? run->engine->watch : NULL;
}

static Executor executor_of(const Engine *engine) {
    return engine->executor.start ? engine->executor : (Executor){run_group_start, run_cancel};
}

double engine_elapsed_ms(const EngineRun *run) {
    return (double)(uv_hrtime() - active_run_of(run)->start_ns) / 1e6;
}

static void emit_all(ActiveRun *run, EventKind kind, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        tally_emit(&run->tally, (Event){.kind = kind,
                                        .path = error.where.path,
                                        .where = error.where,
                                        .text = error.message,
                                        .is_setup_error = kind == EVENT_ERROR});
    }
}

static void emit_notice(ActiveRun *run, Str path, Str text) {
    tally_emit(&run->tally, (Event){.kind = EVENT_NOTICE, .path = path, .text = text});
}

void engine_update_hold(Engine *engine) {
    bool is_held = false;
    for (const ActiveRun *run = engine->runs; run; run = run->next) {
        const RunRequest *request = &run->shared.request;
        is_held |= !run->order.kind && !request->only_plans && !request->options.debug.is_on;
    }
    if (engine->watch) watch_hold(engine->watch, is_held);
}

static void release_run(ActiveRun *run) {
    for (size_t i = 0; i < run->inners.count; i++) release_run(run->inners.items[i]);
    for (size_t i = 0; i < run->earlier_plans.count; i++)
        run_plan_close(&run->earlier_plans.items[i]);
    run_plan_close(&run->shared.plan);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    free(run);
}

// The watch learns of the end first, so that its status is current when the end is shown.
static void end_run(ActiveRun *run) {
    Engine *engine = run->engine;
    ActiveRun **place = &engine->runs;
    while (*place != run) place = &(*place)->next;
    *place = run->next;
    if (watch_of(run)) watch_run_ended(engine->watch);
    if (engine->watch_run == run) engine->watch_run = NULL;
    engine_update_hold(engine);
    if (run->tally.sink.on_event)
        tally_emit(&run->tally,
                   (Event){.kind = EVENT_END, .duration_ms = engine_elapsed_ms(&run->shared)});
    release_run(run);
    if (!engine->runs) engine->on_idle(engine->context);
}

// No file was predicted, and the frameworks have found none to run.
static void report_no_files(ActiveRun *run) {
    Error emptiness = run->shared.plan.emptiness;
    for (size_t i = 0; i < run->passes.count; i++) {
        const FoundFiles *found = scope_of(run->passes.items[i])->found;
        if (found && found->passes_empty) emptiness.code = 0;
        if (found && found->has_others_files)
            emptiness = (Error){.message = shard_explain_nothing()};
    }
    emit_all(run, emptiness.code ? EVENT_ERROR : EVENT_NOTICE, (ErrorList){&emptiness, 1, 1});
}

static void report_emptiness(ActiveRun *run) {
    const RunTotals *totals = &run->tally.totals;
    size_t reported = totals->errors;
    for (size_t i = 0; i < STATUS_COUNT; i++) reported += totals->by_status[i];
    if (reported > 0 || run->may_be_empty || run->shared.request.options.collect_only) return;
    if (run->shared.plan.catalog.files.count == 0) {
        report_no_files(run);
        return;
    }
    if (run->shared.plan.is_share) {
        emit_notice(run, S(""), S("This shard's files have none of the tests that were picked."));
        return;
    }
    Str pattern = run->shared.request.name_pattern;
    Str text = pattern.len
                   ? str_format(&run->arena,
                                "No test's name matches \"%.*s\". `jtr list` shows the names.",
                                STR_ARG(pattern))
                   : S("No test ran: the run declared none of those that were picked.");
    tally_setup_error(&run->tally, (Event){.text = text});
}

static void report_coverage(ActiveRun *run) {
    const System *system = run->engine->system;
    Coverage *coverage = &run->shared.coverage;
    if (run->shared.request.reports_whole_coverage) {
        CoverageStore store =
            coverage_store_of(&run->arena, system, run->shared.plan.scopes.items[0]->search.root);
        *coverage =
            coverage_state_load(&run->arena, &store, system->host, edit_is_in_bodies).coverage;
    }
    if (coverage->count == 0) *coverage = merger_result(&run->coverage);
    if (coverage->count == 0) emit_notice(run, S(""), S("No coverage was measured."));
    tally_emit(&run->tally, (Event){.kind = EVENT_MEASURED});
}

static void plan_again(ActiveRun *run, bool renews_stamp) {
    array_push(&run->arena, &run->earlier_plans, run->shared.plan);
    run->started_at = files_now();
    if (renews_stamp) run->shared.stamp = run->started_at;
    work_pool_submit(run->engine->pool, &run->work, true);
}

// Scripts that need their shell come after the direct starts, one at a time.
static void continue_run(ActiveRun *run) {
    const RunRequest *request = &run->shared.request;
    const ScriptPlan *scripts = &run->shared.plan.scripts;
    bool goes_on = !run->shared.is_cancelled && !request->only_plans;
    if (run->outer) {
        array_append(&run->outer->arena, &run->outer->passes, run->passes);
        tally_emit(&run->tally, (Event){.kind = EVENT_END});
        return;
    }
    if (goes_on && run->next_script < scripts->scripts.count) {
        script_run_start(run, scripts->scripts.items[run->next_script++], continue_run);
        return;
    }
    if (goes_on && attempts_begin_round(run->attempts)) {
        run->next_script = 0;
        // Under one stamp a failure outlasts a pass, which is right for repeats alone.
        plan_again(run, request->control.repeats < 2);
        return;
    }
    if (goes_on && run->passes.count + run->next_script > 0) report_emptiness(run);
    if (goes_on && run->passes.count > 0 && run->passes.items[0]->plan->options.coverage)
        report_coverage(run);
    preparation_close(run, end_run);
}

static void close_pass(Pass *pass) {
    if (--pass->owner->open_passes == 0) continue_run(pass->owner);
}

static void on_collected(void *context, const CollectedCoverage *result) {
    Pass *pass = context;
    ActiveRun *run = pass->owner;
    if (!run->shared.is_cancelled) emit_all(run, EVENT_NOTICE, result->problems);
    ActiveRun *whole = run->outer ? run->outer : run;
    size_t source = pass->scope + 1 + (whole->inners.count * whole->shared.plan.scopes.count);
    for (size_t i = 0; i < result->coverage.count; i++)
        merger_add(&whole->coverage, source, source, &result->coverage.items[i]);
    close_pass(pass);
}

static void start_pass(Pass model);

static void start_second_pass(const Pass *first, const Map *paths) {
    ActiveRun *run = first->owner;
    const RunRequest *request = &run->shared.request;
    Selection *selection = arena_new(&run->arena, Selection);
    *selection =
        run_plan_widen(scope_of(first), request, &request->scopes.items[first->scope], paths);
    for (size_t i = 0; i < selection->files.count; i++)
        emit_notice(run, selection->files.items[i]->file->path,
                    S("A test that failed no longer has the same title, so its file runs again."));
    Plan *plan = arena_new(&run->arena, Plan);
    *plan = plan_new(&run->arena, run->engine->system, selection, request->options);
    start_pass((Pass){run, first->scope, plan, .reported = first->results, .is_second = true});
}

static bool may_have_second_pass(const Pass *pass) {
    const EngineRun *run = &pass->owner->shared;
    return !pass->is_second && (run->request.failed_only || run->order == ORDER_UPDATE_SNAPSHOTS);
}

static void on_settled(void *context, const Map *lost) {
    Pass *pass = context;
    if (lost->count > 0 && may_have_second_pass(pass)) start_second_pass(pass, lost);
    if (pass->collector)
        coverage_collector_finish(pass->collector, on_collected, pass);
    else
        close_pass(pass);
}

static void on_recorded(void *context) {
    Pass *pass = context;
    verdict_log_finish(pass->log, !pass->owner->shared.is_cancelled, on_settled, pass);
}

static void on_observed(void *context) {
    Pass *pass = context;
    if (pass->usage)
        usage_collector_finish(pass->usage, on_recorded, pass);
    else
        on_recorded(pass);
}

static void start_orphans(const Pass *first) {
    ActiveRun *run = first->owner;
    Selection *selection = arena_new(&run->arena, Selection);
    *selection = found_files_orphans(scope_of(first)->found);
    Plan *plan = arena_new(&run->arena, Plan);
    *plan = plan_new(&run->arena, run->engine->system, selection, run->shared.request.options);
    start_pass((Pass){run, first->scope, plan, .is_second = true});
}

static void end_pass(Pass *pass) {
    const EngineRun *run = &pass->owner->shared;
    pass->run = NULL;
    if (pass->plan->selection->search && !run->is_cancelled) start_orphans(pass);
    observer_finish(pass->observer, pass->owner->engine->pool, on_observed, pass);
}

// A test can run although it is excluded, where its framework cannot leave it out.
static bool is_hidden(const Pass *pass, Str path, Str id) {
    const Exclusions *exclusions = &scope_of(pass)->exclusions;
    Catalog *catalog = &pass->owner->shared.plan.catalog;
    return map_get(&pass->reported, id) ||
           (exclusions->tests.count > 0 &&
            exclusions_hide(exclusions, path, id, catalog_node(catalog, path, id)));
}

static void take_event(Pass *pass, const Event *event) {
    ActiveRun *run = pass->owner;
    if (!run->shared.is_cancelled || event->status != STATUS_CANCELLED)
        verdict_log_event(pass->log, event);
    if (event->kind == EVENT_RESULT && may_have_second_pass(pass))
        map_add_key(&run->arena, &pass->results, str_copy(&run->arena, event->id));
    if (!run->shared.is_cancelled) observer_event(pass->observer, event);
    if (watch_of(run)) watch_run_event(watch_of(run), event);
    if (pass->usage) usage_collector_event(pass->usage, event);
    if (pass->collector) coverage_collector_event(pass->collector, event);
    if (pass->plan->selection->search) found_files_take_event(scope_of(pass)->found, event);
    bool is_internal = event->kind == EVENT_COVERAGE || event->kind == EVENT_FOUND ||
                       event->kind == EVENT_DECLARED || event->kind == EVENT_USAGE;
    if (event->kind == EVENT_END)
        end_pass(pass);
    else if (!is_internal && !is_hidden(pass, event->path, event->id))
        tally_emit(&run->tally, *event);
}

static void on_event(void *context, const Event *event) {
    Pass *pass = context;
    const ActiveRun *run = pass->owner->outer ? pass->owner->outer : pass->owner;
    Event amended = *event;
    if (attempts_amend(run->attempts, &amended)) take_event(pass, &amended);
}

static void queue_file(const Pass *pass, const FileSelection *file) {
    Arena *scratch = &pass->owner->scratch;
    Event event = {.kind = EVENT_QUEUED, .path = file->file->path};
    if (pass->owner->outer) catalog_add(&pass->owner->outer->shared.plan.catalog, file->file);
    TestList nodes = test_file_nodes(scratch, test_file_shown(file->file));
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (node->kind == KIND_TEST && selection_covers(file, node) &&
            selection_name_fits_node(pass->plan->selection, scratch, node) &&
            !is_hidden(pass, event.path, node->id))
            array_push(scratch, &event.ids, node->id);
    }
    tally_emit(&pass->owner->tally, event);
    arena_reset(scratch);
}

static void on_file_added(void *context, const FileSelection *file) {
    Pass *pass = context;
    catalog_add(&pass->owner->shared.plan.catalog, file->file);
    verdict_log_add_file(pass->log, file->file);
    observer_add_file(pass->observer, file);
    if (pass->collector) coverage_collector_add_file(pass->collector, file);
    queue_file(pass, file);
}

static void start_pass(Pass model) {
    ActiveRun *run = model.owner;
    Engine *engine = run->engine;
    const Search *search = &scope_of(&model)->search;
    FileSelectionList files = model.plan->selection->files;
    if (files.count == 0 && !model.plan->selection->search) return;
    Pass *pass = arena_new(&run->arena, Pass);
    *pass = model;
    pass->observer = observer_new(search, pass->plan, run->started_at);
    pass->log =
        verdict_log_new((LoggedRun){&scope_of(pass)->verdicts, search, pass->plan->selection,
                                    run->shared.stamp, pass->plan->options});
    verdict_log_trace(pass->log, engine->loop, engine->pool);
    pass->usage = usage_collector_new(search, pass->plan, run->started_at, engine->pool, pass->log);
    if (pass->plan->selection->search) {
        scope_of(pass)->found->context = pass;
        scope_of(pass)->found->on_added = on_file_added;
    }
    for (size_t i = 0; i < files.count; i++) queue_file(pass, files.items[i]);
    if (pass->plan->options.coverage) {
        CoverageStore store = coverage_store_of(&run->arena, engine->system, search->root);
        pass->collector =
            coverage_collector_new(&store, search->workspace, pass->plan, engine->pool);
    }
    if (pass->plan->options.update_snapshots && engine->watch)
        watch_expect_snapshots(engine->watch);
    array_push(&run->arena, &run->passes, pass);
    run->open_passes++;
    pass->run = executor_of(engine).start(&engine->group, engine->loop, pass->plan,
                                          (EventSink){pass, on_event});
    if (run->shared.is_cancelled) executor_of(engine).cancel(pass->run);
}

static void connect_front_end(ActiveRun *run, EventSink sink) {
    run->attempts = attempts_new(&run->arena, &run->shared, sink);
    run->tally.sink = run->attempts ? attempts_sink(run->attempts) : sink;
}

static void announce_to_watch(ActiveRun *run) {
    const RunPlan *plan = &run->shared.plan;
    WatchListener listener = run->engine->watch_settings.listener;
    bool has_work =
        plan->catalog.files.count + plan->errors.count + plan->scripts.scripts.count > 0;
    for (size_t i = 0; i < plan->scopes.count; i++)
        has_work |= plan->scopes.items[i]->selection.search != NULL;
    if (!run->shared.is_cancelled && has_work)
        connect_front_end(run, listener.on_run(listener.context, &run->shared));
}

// The steps may have changed or made any file, so the plan is made again.
static void on_prepared(void *context, bool is_ready) {
    ActiveRun *run = context;
    if (!is_ready) {
        run->shared.plan.terminal = (TerminalPlan){0};
        preparation_close(run, end_run);
        return;
    }
    plan_again(run, true);
}

// A debugger starts its configuration at once, so that too needs the steps. A terminal is shown
// them.
static bool needs_preparation(const ActiveRun *run) {
    const RunRequest *request = &run->shared.request;
    return (!request->only_plans || request->options.debug.is_on) &&
           preparation_is_due(run, run->shared.plan.scripts.steps);
}

static void on_planned(Work *work) {
    ActiveRun *run = (ActiveRun *)work;
    // Front ends look up the files of all rounds.
    if (attempts_round(run->attempts) > 0) run->next_plan.catalog = run->shared.plan.catalog;
    run->shared.plan = run->next_plan;
    const RunPlan *plan = &run->shared.plan;
    for (size_t i = 0; watch_of(run) && i < plan->scopes.count; i++)
        watch_run_planned(watch_of(run), &plan->scopes.items[i]->selection,
                          plan->scopes.items[i]->postponed);
    if (watch_of(run) && !run->tally.sink.on_event) announce_to_watch(run);
    if (!run->tally.sink.on_event) {
        end_run(run);
        return;
    }
    if (run->earlier_plans.count == 0) tally_emit(&run->tally, (Event){.kind = EVENT_PLANNED});
    if (needs_preparation(run)) {
        preparation_start(run, plan->scopes.items[0]->search.root, plan->scripts.steps, on_prepared,
                          run);
        return;
    }
    for (size_t i = 0; i < plan->picked.count; i++) {
        DueFile picked = plan->picked.items[i];
        tally_emit(&run->tally,
                   (Event){.kind = EVENT_PICKED, .path = picked.path, .text = picked.reason});
    }
    emit_all(run, EVENT_NOTICE, plan->notes);
    emit_all(run, EVENT_ERROR, plan->errors);
    for (size_t i = 0; i < plan->scopes.count && !run->shared.request.only_plans; i++) {
        const ScopePlan *scope = plan->scopes.items[i];
        reused_report(scope, run->shared.stamp, &run->tally);
        start_pass((Pass){run, i, .plan = &scope->plan});
    }
    if (run->open_passes == 0) continue_run(run);
}

static void make_plan(Work *work) {
    ActiveRun *run = (ActiveRun *)work;
    run->next_plan =
        run_plan_make(&run->arena, run->engine->system, &run->shared.request, &run->order);
}

static ActiveRun *active_run_new(Engine *engine, const RunRequest *request,
                                 const WatchOrder *order) {
    ActiveRun *run = heap_alloc(sizeof(ActiveRun));
    *run = (ActiveRun){.work = {.run = make_plan, .done = on_planned},
                       .shared.order = order->kind,
                       .engine = engine,
                       .start_ns = uv_hrtime(),
                       .started_at = files_now(),
                       .coverage.arena = &run->arena};
    run->shared.stamp = run->started_at;
    run->shared.request = request_copy(&run->arena, request);
    run->order = watch_order_copy(&run->arena, order);
    return run;
}

ActiveRun *active_run_start_inner(ActiveRun *outer, const RunRequest *request,
                                  const WatchOrder *order, EventSink sink) {
    ActiveRun *run = active_run_new(outer->engine, request, order);
    run->outer = outer;
    run->shared.stamp = outer->shared.stamp;
    run->tally.sink = sink;
    array_push(&outer->arena, &outer->inners, run);
    work_pool_submit(outer->engine->pool, &run->work, true);
    return run;
}

ActiveRun *active_run_start(Engine *engine, const RunRequest *request, const WatchOrder *order) {
    ActiveRun *run = active_run_new(engine, request, order);
    run->next = engine->runs;
    engine->runs = run;
    engine_update_hold(engine);
    work_pool_submit(engine->pool, &run->work, true);
    return run;
}

EngineRun *engine_run(Engine *engine, const RunRequest *request, EventSink sink) {
    ActiveRun *run = active_run_start(engine, request, &(WatchOrder){0});
    connect_front_end(run, sink);
    return &run->shared;
}

void engine_cancel(EngineRun *run) {
    ActiveRun *active = active_run_of(run);
    run->is_cancelled = true;
    if (watch_of(active) && !active->outer) watch_run_cancelled(watch_of(active));
    preparation_cancel(&active->preparation);
    if (active->script) script_run_cancel(active->script);
    for (size_t i = 0; i < active->passes.count; i++) {
        if (active->passes.items[i]->run)
            executor_of(active->engine).cancel(active->passes.items[i]->run);
    }
}

void engine_cancel_all(Engine *engine) {
    for (ActiveRun *run = engine->runs; run; run = run->next) engine_cancel(&run->shared);
}
