#include "engine/pass.h"

#include "engine/active_run.h"
#include "engine/coverage_collector.h"
#include "engine/observer.h"
#include "engine/usage_collector.h"
#include "engine/verdict_log.h"
#include "tree/test_index.h"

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

ScopePlan *pass_scope(const Pass *pass) {
    return pass->owner->shared.plan.scopes.items[pass->scope];
}

const Plan *pass_plan(const Pass *pass) {
    return pass->plan;
}

static Executor executor_of(const Engine *engine) {
    return engine->executor.start ? engine->executor : (Executor){run_group_start, run_cancel};
}

static void close_pass(Pass *pass) {
    if (--pass->owner->open_passes == 0) active_run_continue(pass->owner);
}

static void on_collected(void *context, const CollectedCoverage *result) {
    Pass *pass = context;
    ActiveRun *run = pass->owner;
    if (!run->shared.is_cancelled) active_run_emit_all(run, EVENT_NOTICE, result->problems);
    ActiveRun *whole = active_run_outermost(run);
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
        run_plan_widen(pass_scope(first), request, &request->scopes.items[first->scope], paths);
    for (size_t i = 0; i < selection->files.count; i++)
        active_run_emit_notice(
            run, selection->files.items[i]->file->path,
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
    *selection = found_files_orphans(pass_scope(first)->found);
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
    const Exclusions *exclusions = &pass_scope(pass)->exclusions;
    Catalog *catalog = &pass->owner->shared.plan.catalog;
    return map_get(&pass->reported, id) ||
           (exclusions->tests.count > 0 &&
            exclusions_hide(exclusions, path, id, catalog_node(catalog, path, id)));
}

static void take_event(Pass *pass, const Event *event) {
    ActiveRun *run = pass->owner;
    Event judged =
        attempts_judge((run->attempts ? run : active_run_outermost(run))->attempts, event);
    if (!run->shared.is_cancelled || event->status != STATUS_CANCELLED)
        verdict_log_event(pass->log, &judged);
    if (event->kind == EVENT_RESULT && may_have_second_pass(pass))
        map_add_key(&run->arena, &pass->results, str_copy(&run->arena, event->id));
    if (!run->shared.is_cancelled) observer_event(pass->observer, event);
    if (active_run_watch(run)) watch_run_event(active_run_watch(run), event);
    if (pass->usage) usage_collector_event(pass->usage, event);
    if (pass->collector) coverage_collector_event(pass->collector, event);
    if (pass->plan->selection->search) found_files_take_event(pass_scope(pass)->found, event);
    bool is_internal = event->kind == EVENT_COVERAGE || event->kind == EVENT_FOUND ||
                       event->kind == EVENT_DECLARED || event->kind == EVENT_USAGE;
    if (event->kind == EVENT_END)
        end_pass(pass);
    else if (!is_internal && !is_hidden(pass, event->path, event->id))
        tally_emit(&run->tally, *event);
}

static void on_event(void *context, const Event *event) {
    Pass *pass = context;
    const ActiveRun *run = pass->owner;
    Event amended = *event;
    if (attempts_amend(run->attempts, &amended) &&
        (!run->outer || attempts_amend(active_run_outermost(run)->attempts, &amended)))
        take_event(pass, &amended);
}

static void queue_file(const Pass *pass, const FileSelection *file) {
    Arena *scratch = &pass->owner->scratch;
    Event event = {.kind = EVENT_QUEUED, .path = file->file->path};
    if (pass->owner->outer)
        catalog_add(&active_run_outermost(pass->owner)->shared.plan.catalog, file->file);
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
    const Search *search = &pass_scope(&model)->search;
    FileSelectionList files = model.plan->selection->files;
    if (files.count == 0 && !model.plan->selection->search) return;
    Pass *pass = arena_new(&run->arena, Pass);
    *pass = model;
    const FoundFiles *found = pass_scope(pass)->found;
    pass->observer =
        observer_new(search, pass->plan, run->started_at, found && found->scope.only_confirms);
    pass->log =
        verdict_log_new((LoggedRun){&pass_scope(pass)->verdicts, search, pass->plan->selection,
                                    run->shared.stamp, pass->plan->options});
    verdict_log_trace(pass->log, engine->loop, engine->pool);
    pass->usage = usage_collector_new(search, pass->plan, run->started_at, engine->pool, pass->log);
    if (pass->plan->selection->search) {
        pass_scope(pass)->found->context = pass;
        pass_scope(pass)->found->on_added = on_file_added;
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

void pass_start(ActiveRun *run, size_t scope) {
    start_pass((Pass){run, scope, .plan = &run->shared.plan.scopes.items[scope]->plan});
}

void pass_cancel(const Pass *pass) {
    if (pass->run) executor_of(pass->owner->engine).cancel(pass->run);
}
