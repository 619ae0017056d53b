// The life of a run, from its request to its last event.
#include "coverage/state.h"
#include "engine/active_run.h"
#include "engine/leg_run.h"
#include "impact/bodies.h"
#include "os/files.h"

#include <stdlib.h>

static ActiveRun *active_run_of(const EngineRun *run) {
    return (ActiveRun *)((char *)run - offsetof(ActiveRun, shared));
}

ActiveRun *active_run_outermost(const ActiveRun *run) {
    while (run->outer) run = run->outer;
    return (ActiveRun *)run;
}

Watch *active_run_watch(const ActiveRun *run) {
    run = active_run_outermost(run);
    return run->engine->watch_run == run ? run->engine->watch : NULL;
}

double engine_elapsed_ms(const EngineRun *run) {
    return (double)(uv_hrtime() - active_run_of(run)->start_ns) / 1e6;
}

void active_run_emit_all(ActiveRun *run, EventKind kind, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        tally_emit(&run->tally, (Event){.kind = kind,
                                        .path = error.where.path,
                                        .where = error.where,
                                        .text = error.message,
                                        .is_setup_error = kind == EVENT_ERROR});
    }
}

void active_run_emit_notice(ActiveRun *run, Str path, Str text) {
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
    if (active_run_watch(run)) watch_run_ended(engine->watch);
    if (engine->watch_run == run) engine->watch_run = NULL;
    engine_update_hold(engine);
    if (run->tally.sink.on_event)
        tally_emit(&run->tally,
                   (Event){.kind = EVENT_END, .duration_ms = engine_elapsed_ms(&run->shared)});
    release_run(run);
    if (!engine->runs) engine->on_idle(engine->context);
}

static void end_inner_run(ActiveRun *run) {
    array_append(&run->outer->arena, &run->outer->passes, run->passes);
    ActiveRun *whole = active_run_outermost(run);
    array_append(&whole->arena, &whole->shared.plan.inner_scopes, run->shared.plan.scopes);
    run->outer->may_be_empty |= run->may_be_empty;
    tally_emit(&run->tally, (Event){.kind = EVENT_END});
}

static void close_run(ActiveRun *run) {
    preparation_close(run, run->outer ? end_inner_run : end_run);
}

// No file was predicted, and the frameworks have found none to run.
static void report_no_files(ActiveRun *run) {
    Error emptiness = run->shared.plan.emptiness;
    for (size_t i = 0; i < run->passes.count; i++) {
        const FoundFiles *found = pass_scope(run->passes.items[i])->found;
        if (found && found->passes_empty) emptiness.code = 0;
        if (found && found->has_others_files)
            emptiness = (Error){.message = shard_explain_nothing()};
    }
    active_run_emit_all(run, emptiness.code ? EVENT_ERROR : EVENT_NOTICE,
                        (ErrorList){&emptiness, 1, 1});
}

// A shard's predicted files may all be wrong, while the framework's own go to other shards.
static bool found_others_files(const ActiveRun *run) {
    for (size_t i = 0; !run->shared.request.name_pattern.len && i < run->passes.count; i++) {
        const FoundFiles *found = pass_scope(run->passes.items[i])->found;
        if (found && found->has_others_files) return true;
    }
    return false;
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
    if (run->shared.plan.is_share || found_others_files(run)) {
        active_run_emit_notice(run, S(""),
                               S("This shard's files have none of the tests that were picked."));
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
    if (coverage->count == 0) active_run_emit_notice(run, S(""), S("No coverage was measured."));
    tally_emit(&run->tally, (Event){.kind = EVENT_MEASURED});
}

static void plan_again(ActiveRun *run, bool renews_stamp) {
    array_push(&run->arena, &run->earlier_plans, run->shared.plan);
    run->started_at = files_now();
    if (renews_stamp) run->shared.stamp = run->started_at;
    work_pool_submit(run->engine->pool, &run->work, true);
}

static bool may_go_on(const ActiveRun *run) {
    return !run->shared.is_cancelled && !run->shared.request.only_plans;
}

static bool begin_round(ActiveRun *run) {
    FirstRound present = {run->shared.request, run->earlier_plans.count, run->next_script};
    bool has_scripts_left = run->next_script < run->shared.plan.scripts.scripts.count;
    if (run->preparation.has_failed || !attempts_begin_round(run->attempts, has_scripts_left))
        return false;
    if (attempts_round(run->attempts) == 1) run->first_round = present;
    run->next_script = 0;
    // Under one stamp a failure outlasts a pass, which is right for repeats alone.
    plan_again(run, run->shared.request.control.repeats < 2);
    return true;
}

// The run goes on, and ends, with what it was asked for.
static void end_rounds(ActiveRun *run) {
    if (attempts_round(run->attempts) == 0) return;
    RunPlan last = run->shared.plan;
    RunPlan *first = &run->earlier_plans.items[run->first_round.plan];
    run->shared.plan = *first;
    run->shared.plan.catalog = last.catalog;
    *first = last;
    run->shared.request = run->first_round.request;
    run->next_script = run->first_round.next_script;
    attempts_end_rounds(run->attempts);
}

static bool start_next_script(ActiveRun *run) {
    const ScriptPlan *scripts = &run->shared.plan.scripts;
    if (!may_go_on(run) || run->next_script >= scripts->scripts.count) return false;
    const PlannedScript *next = scripts->scripts.items[run->next_script++];
    if (next->leg)
        leg_run_start(run, next);
    else
        script_run_start(run, next, active_run_continue);
    return true;
}

// Scripts that need their shell come after the direct starts, one at a time.
void active_run_continue(ActiveRun *run) {
    if ((may_go_on(run) && begin_round(run)) || start_next_script(run)) return;
    end_rounds(run);
    if (start_next_script(run)) return;
    bool goes_on = may_go_on(run) && !run->outer;
    if (goes_on && run->passes.count + run->next_script > 0) report_emptiness(run);
    bool is_measured = false;
    for (size_t i = 0; i < run->passes.count; i++)
        is_measured |= pass_plan(run->passes.items[i])->options.coverage;
    if (goes_on && is_measured) report_coverage(run);
    close_run(run);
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
        close_run(run);
        return;
    }
    plan_again(run, !run->outer);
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
    for (size_t i = 0; active_run_watch(run) && i < plan->scopes.count; i++)
        watch_run_planned(active_run_watch(run), &plan->scopes.items[i]->selection,
                          plan->scopes.items[i]->postponed);
    if (active_run_watch(run) && !run->tally.sink.on_event) announce_to_watch(run);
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
    active_run_emit_all(run, EVENT_NOTICE, plan->notes);
    active_run_emit_all(run, EVENT_ERROR, plan->errors);
    for (size_t i = 0; i < plan->scopes.count && !run->shared.request.only_plans; i++) {
        const ScopePlan *scope = plan->scopes.items[i];
        reused_report(scope, run->shared.stamp, &run->tally);
        pass_start(run, i);
    }
    if (run->open_passes == 0) active_run_continue(run);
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
    connect_front_end(run, sink);
    ActiveRun *whole = active_run_outermost(outer);
    array_push(&whole->arena, &whole->inners, run);
    work_pool_submit(outer->engine->pool, &run->work, true);
    return run;
}

ActiveRun *active_run_start(Engine *engine, const RunRequest *request, const WatchOrder *order,
                            EventSink sink) {
    ActiveRun *run = active_run_new(engine, request, order);
    if (sink.on_event) connect_front_end(run, sink);
    run->next = engine->runs;
    engine->runs = run;
    engine_update_hold(engine);
    work_pool_submit(engine->pool, &run->work, true);
    return run;
}

EngineRun *engine_run(Engine *engine, const RunRequest *request, EventSink sink) {
    return &active_run_start(engine, request, &(WatchOrder){0}, sink)->shared;
}

void engine_cancel(EngineRun *run) {
    ActiveRun *active = active_run_of(run);
    run->is_cancelled = true;
    if (active_run_watch(active) && !active->outer) watch_run_cancelled(active_run_watch(active));
    preparation_cancel(&active->preparation);
    if (active->leg) engine_cancel(&active->leg->shared);
    if (active->script) script_run_cancel(active->script);
    for (size_t i = 0; i < active->passes.count; i++) pass_cancel(active->passes.items[i]);
}

void engine_cancel_all(Engine *engine) {
    for (ActiveRun *run = engine->runs; run; run = run->next) engine_cancel(&run->shared);
}
