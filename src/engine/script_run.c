#include "engine/script_run.h"

#include "engine/outer_tests.h"
#include "engine/script_state.h"
#include "project/held_call.h"

#include <stdlib.h>

static void advance(ScriptRun *script);

static const Scope *asked_scope(const ScriptRun *script) {
    return &script->run->shared.request.scopes.items[script->planned->scope];
}

static bool picks_only_files(const ScriptRun *script) {
    const Host *host = script->run->engine->system->host;
    PickList picks = asked_scope(script)->picks;
    for (size_t i = 0; i < picks.count; i++) {
        if (host->kind_of(host, picks.items[i].path) == FILE_FOLDER) return false;
    }
    return picks.count > 0 && !names_own_test(script);
}

// What follows the last framework must not run, nor need what follows the last picked file.
static bool is_finished(const ScriptRun *script) {
    const Script *line = script->planned->script;
    if (line->is_test) return picks_only_files(script) && count_missing(script, true) == 0;
    return line->last_start == script->answered;
}

static bool has_failures(const RunTotals *totals) {
    return totals->errors + totals->by_status[STATUS_FAILED] + totals->by_status[STATUS_ERRORED] >
           0;
}

// A tool that runs packages side by side ends them all at the first failure. So it hears of none
// while the tests of another package are waiting.
static void answer(ScriptRun *script, HeldCommand *held, bool has_failed) {
    if (has_failed)
        array_push(&script->run->arena, &script->failed, held);
    else
        interception_answer(held, ANSWER_PASSED);
    if (script->answered < script->captures.count) return;
    for (size_t i = 0; i < script->failed.count; i++)
        interception_answer(script->failed.items[i], ANSWER_FAILED);
    script->failed.count = 0;
}

static void on_inner_event(void *context, const Event *event) {
    ScriptRun *script = context;
    ActiveRun *run = script->run;
    if (event->kind == EVENT_QUEUED)
        map_add_key(&run->arena, &script->ran, str_copy(&run->arena, event->path));
    if (event->kind == EVENT_PLANNED || event->kind == EVENT_PICKED) return;
    if (event->kind != EVENT_END) {
        tally_emit(&run->tally, *event);
        return;
    }
    bool has_failed = has_failures(&event->totals);
    script->has_failed |= has_failed;
    script->inner = NULL;
    if (script->answered < script->captures.count) {
        Capture capture = script->captures.items[script->answered++];
        // A program that has run the tests itself may still clean up after them, or fail.
        script->was_stopped = script->process && is_finished(script) && !run->shared.is_cancelled &&
                              !observed_is_held(capture.command);
        if (script->was_stopped)
            process_stop(script->process);
        else
            answer(script, capture.held, has_failed);
    }
    advance(script);
}

static Scope inner_scope(const ScriptRun *script, Str lone_file, bool is_last) {
    Arena *arena = &script->run->arena;
    const Script *line = script->planned->script;
    Scope scope = *asked_scope(script);
    PickList picks = scope.picks;
    Pick whole = {.path = scope.folder};
    if (picks.count == 0) picks = (PickList){&whole, 1, 1};
    scope.picks = (PickList){0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        if (str_eq(pick.path, manifest_of(script))) pick = (Pick){.path = line->folder};
        if (lone_file.len && !path_is_inside(lone_file, pick.path)) continue;
        if (lone_file.len) pick.path = lone_file;
        if (!is_last || !map_get(&script->ran, pick.path)) array_push(arena, &scope.picks, pick);
    }
    // Another script or a config may already have run a file that this script runs too.
    FileSelectionList direct = script->scope->selection.files;
    scope.excluded.capacity = scope.excluded.count;
    for (size_t i = 0; line->is_test && i < direct.count; i++)
        array_push(arena, &scope.excluded, (Pick){.path = direct.items[i]->file->path});
    TestFileList all = script->scope->search.files;
    for (size_t i = 0; script->has_run_strays && i < all.count; i++) {
        if (map_get(&script->ran, all.items[i]->path))
            array_push(arena, &scope.excluded, (Pick){.path = all.items[i]->path});
    }
    bool has_other_shards =
        line->is_test && !script->has_run_strays && script->run->shared.request.shard.count > 1;
    for (size_t i = 0; has_other_shards && i < all.count; i++) {
        const Launch *launch = &all.items[i]->project->launch;
        if (!launch->script && !launch->guarded_script.len && !launch->unasked.len &&
            !(script->planned->takes_packages && script_may_enter(line, launch)))
            array_push(arena, &scope.excluded, (Pick){.path = all.items[i]->path});
    }
    return scope;
}

// The rest of a package's script runs too, and may read the report.
static void keep_coverage_flags(Arena *out, const ObservedCommand *command, StrList *flags) {
    flags->capacity = flags->count;
    for (size_t i = 0; i < command->words.count && !observed_is_held(command); i++) {
        Str word = command->words.items[i];
        if (str_is(word, "--coverage") ||
            (str_starts_with(word, S("--coverage")) && str_contains(word, S("="))))
            array_push(out, flags, word);
    }
}

static void start_inner(ScriptRun *script, Capture capture, bool is_last) {
    ActiveRun *run = script->run;
    const PlannedScript *planned = script->planned;
    Scope scope = inner_scope(script, capture.lone_file, is_last);
    RunRequest request = run->shared.request;
    request.scopes.items = &scope;
    request.scopes.count = scope.picks.count > 0;
    request.errors.count = 0;
    request.is_strict = false;
    request.inner = (InnerRun){planned->script,
                               capture.command,
                               is_last || planned->script->start_count == 1,
                               is_last,
                               capture.is_call,
                               script->has_run_strays,
                               .outer = script->scope};
    if (is_in_other_package(script, capture) && planned->is_whole && !request.options.coverage)
        keep_coverage_flags(&run->arena, capture.command, &request.options.extra_args);
    if (planned->is_unsharded) request.shard = (Shard){0};
    WatchOrder order = run->order;
    if (planned->test) request.failed_only = false;
    if (planned->test && order_names_files(order.kind)) order = (WatchOrder){.kind = ORDER_ALL};
    script->inner =
        active_run_start_inner(run, &request, &order, (EventSink){script, on_inner_event});
}

// Beside a known framework or inside another runner, an API may serve any purpose.
static bool may_hold_programs(const ScriptRun *script) {
    return script->planned->script->is_test && !script->planned->script->is_standalone;
}

static void on_command(void *context, HeldCommand *held, const ObservedCommand *command) {
    ScriptRun *script = context;
    Workspace *workspace = script->scope->search.workspace;
    Recognition found = workspace_recognize(workspace, &script->run->arena, command);
    bool is_call =
        !found.is_known && workspace_can_hold_call(workspace, script->planned->script, command);
    // A task runner would keep jtr's answer in its cache, as the verdict of the whole task.
    bool would_mislead = environment_is_of_task(command->environment) &&
                         !environment_is_of_task(script->run->engine->system->environment);
    if (!(found.is_known || is_call) || would_mislead ||
        (observed_is_held(command) && !may_hold_programs(script))) {
        interception_answer(held, ANSWER_GO_ON);
        return;
    }
    array_push(&script->run->arena, &script->captures,
               (Capture){held, command, found.lone_file, is_call});
    advance(script);
}

static void finish(ScriptRun *script) {
    ActiveRun *run = script->run;
    script_report_end(script);
    interception_close(script->interception);
    run->script = NULL;
    script->on_done(run);
}

static void advance(ScriptRun *script) {
    if (script->inner) return;
    bool goes_on = !script->run->shared.is_cancelled;
    if (script->process) {
        if (goes_on && !script->was_stopped && script->answered < script->captures.count)
            start_inner(script, script->captures.items[script->answered], false);
        return;
    }
    script->answered = script->captures.count;
    Capture last = script->captures.count ? array_last(&script->captures) : (Capture){0};
    // A named file that the script did not run is offered to its framework after all.
    if (goes_on && script->planned->script->is_test && !script->has_run_last &&
        count_missing(script, true) > 0) {
        script->has_run_last = true;
        bool is_spent =
            last.lone_file.len || last.is_call || (last.command && observed_is_held(last.command));
        start_inner(script, is_spent ? (Capture){0} : last, true);
        return;
    }
    if (goes_on && script->planned->has_strays && !script->has_run_strays) {
        script->has_run_strays = true;
        start_inner(script, last.is_call ? last : (Capture){0}, false);
        return;
    }
    finish(script);
}

// A script that has started a framework is no longer one test.
static void on_time_limit(uv_timer_t *timer) {
    ScriptRun *script = timer->data;
    script->has_timed_out = script->captures.count == 0;
    if (script->has_timed_out) process_stop(script->process);
}

static void limit_time(ScriptRun *script) {
    double seconds = script->run->shared.request.options.timeout_seconds;
    if (seconds <= 0 || !script->planned->test || script->planned->script->hands_over) return;
    script->time_limit = heap_alloc(sizeof(uv_timer_t));
    (void)uv_timer_init(script->run->engine->loop, script->time_limit);
    script->time_limit->data = script;
    (void)uv_timer_start(script->time_limit, on_time_limit, (uint64_t)(seconds * 1000), 0);
}

static void free_timer(uv_handle_t *timer) {
    free(timer);
}

static void on_script_end(void *context, StepEnd end) {
    ScriptRun *script = context;
    if (script->time_limit) uv_close((uv_handle_t *)script->time_limit, free_timer);
    if (script->has_timed_out) end = (StepEnd){true, S("timed out"), end.output, end.duration_ms};
    script->process = NULL;
    script->end = end;
    script->end.how = str_copy(&script->run->arena, end.how);
    script->end.output = str_copy(&script->run->arena, end.output);
    // A wrapper that fails first, as one for a time limit does, has ended its framework too.
    if (script->inner && end.has_failed && !script->run->shared.is_cancelled) {
        if (!script->has_failed)
            script_report_problem(
                script, (Event){.text = script_describe_end(script, " during its tests")});
        script->has_failed = script->has_run_last = true;
        engine_cancel(&script->inner->shared);
    }
    advance(script);
}

static void on_prepared(void *context, bool is_ready) {
    ScriptRun *script = context;
    ActiveRun *run = script->run;
    const System *system = run->engine->system;
    Step step = script->planned->script->step;
    if (script->planned->skips_steps) step.line = script->planned->script->bare_line;
    Command command = step_command(&run->arena, &step);
    if (may_hold_programs(script))
        array_push(&run->arena, &command.env, (Variable){S(INTERCEPT_APIS), .value = S("1")});
    if (run->shared.request.options.coverage && may_hold_programs(script))
        array_push(&run->arena, &command.env, (Variable){S(INTERCEPT_COVERAGE), .value = S("1")});
    InterceptionResult opened = {0};
    if (is_ready)
        opened = interception_open(&run->arena, run->engine->loop, system, &command,
                                   (InterceptionListener){script, on_command});
    if (opened.error.code)
        script_report_problem(script,
                              (Event){.text = opened.error.message, .is_setup_error = true});
    if (!is_ready) run->next_script = run->shared.plan.scripts.scripts.count;
    if (!opened.interception) {
        run->script = NULL;
        script->on_done(run);
        return;
    }
    script->interception = opened.interception;
    script->process =
        step_start(&(StepOptions){run->engine->loop, system, script->scope->search.root, command,
                                  script, .on_end = on_script_end});
    limit_time(script);
    // This shows that the script is running, without promising a result of its own.
    if (script->planned->script->is_test)
        tally_emit(&run->tally, (Event){.kind = EVENT_QUEUED, .path = manifest_of(script)});
}

// A step after a framework, such as a deployment, counts on its tests having passed.
static bool is_barred(const ActiveRun *run, const PlannedScript *planned) {
    const RunTotals *retried = attempts_totals(run->attempts);
    return planned->script->follows_tests && has_failures(retried ? retried : &run->tally.totals) &&
           (preparation_is_due(run, planned->steps) ||
            (planned->script->has_steps && !planned->skips_steps));
}

void script_run_start(ActiveRun *run, const PlannedScript *planned,
                      void (*on_done)(ActiveRun *run)) {
    if (is_barred(run, planned)) {
        Str text = str_format(
            &run->arena, "Left out `%.*s` in %.*s and its steps, because tests before them failed.",
            STR_ARG(planned->script->step.line), STR_ARG(planned->script->origin));
        if (map_add_key(&run->arena, &run->barred_notes, text))
            tally_emit(&run->tally, (Event){.kind = EVENT_NOTICE, .text = text});
        on_done(run);
        return;
    }
    ScriptRun *script = arena_new(&run->arena, ScriptRun);
    *script = (ScriptRun){run, planned, run->shared.plan.scopes.items[planned->scope],
                          .on_done = on_done};
    run->script = script;
    if (run->outer && planned->test)
        catalog_add(&active_run_outermost(run)->shared.plan.catalog, planned->test->file);
    preparation_start(run, script->scope->search.root, planned->steps, on_prepared, script);
}

void script_run_cancel(ScriptRun *script) {
    if (script->inner) engine_cancel(&script->inner->shared);
    if (script->process) process_stop(script->process);
}
