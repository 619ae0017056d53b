#include "engine/preparation.h"

#include "engine/active_run.h"
#include "engine/hidden_values.h"
#include "engine/problems.h"

struct StartedStep {
    Preparation *preparation;
    Process *process; // NULL once it is gone
    bool has_ended;
};

// A server ends with its run, so the next run must start it again.
static bool may_start_server(const Step *step) {
    static const char *const signs[] = {"start", "serve", "daemon", "fork", "forever", "pm2", NULL};
    for (Str rest = step->line; rest.len;) {
        if (str_is(str_cut(&rest, ' '), "&")) return true;
    }
    return str_contains_any(step->line, signs) || str_ends_with(step->line, S("&"));
}

static Str key_of(Arena *out, const Step *step) {
    return str_format(out, "%.*s\n%.*s", STR_ARG(step->cwd), STR_ARG(step->line));
}

static bool is_due(const ActiveRun *run, const Step *step) {
    if (steps_contain(run->preparation.done, step)) return false;
    if (run->order.kind != ORDER_AFFECTED || may_start_server(step)) return true;
    Arena scratch = {0};
    const uint64_t *edits = table_get(&run->engine->watch_steps, key_of(&scratch, step));
    arena_free(&scratch);
    return !edits || *edits != run->order.source_edits;
}

bool preparation_is_due(const ActiveRun *run, StepList steps) {
    for (size_t i = 0; i < steps.count; i++) {
        if (is_due(run, &steps.items[i])) return true;
    }
    return false;
}

static void tell_watch(ActiveRun *run, const Step *step, bool is_running, bool has_passed) {
    Engine *engine = run->engine;
    if (!engine->watch) return;
    watch_set_preparing(engine->watch, is_running);
    uint64_t *edits = table_add(&engine->watch_steps, key_of(&run->arena, step), sizeof(uint64_t));
    *edits = has_passed && run->order.kind ? run->order.source_edits : UINT64_MAX;
}

static void report_failure(ActiveRun *run, const Step *step, StepEnd end) {
    Str message = str_format(&run->arena, "The step `%.*s` %.*s, so its tests did not run.%s%.*s",
                             STR_ARG(step->line), STR_ARG(end.how), end.output.len ? "\n" : "",
                             STR_ARG(end.output));
    array_push(&run->arena, &run->shared.plan.errors, (Error){ERROR_SETUP, .message = message});
    // Any test may need the step, wherever that runs.
    Str root = run->preparation.root;
    VerdictStore store = verdict_store_of(&run->arena, run->engine->system, root);
    Launch launch = {.cwd = step->cwd, .env = step_command(&run->arena, step).env};
    problem_record(&store, run->shared.stamp, root, (Error){.message = message},
                   variables_of_launch(&run->arena, store.system, root, &launch));
    tally_emit(&run->tally, (Event){.kind = EVENT_ERROR, .text = message});
}

static void start_next(Preparation *preparation);

static void on_step_end(void *context, StepEnd end) {
    StartedStep *started = context;
    Preparation *preparation = started->preparation;
    ActiveRun *run = preparation->run;
    const Step *step = &preparation->steps.items[preparation->next++];
    bool is_cancelled = run->shared.is_cancelled;
    bool stops = is_cancelled || (end.has_failed && !step->may_fail);
    started->has_ended = true;
    tell_watch(run, step, false, !stops);
    TestStatus status = end.has_failed ? STATUS_FAILED : STATUS_PASSED;
    tally_emit(&run->tally, (Event){.kind = EVENT_STEP_END,
                                    .text = step->line,
                                    .folder = step->cwd,
                                    .status = is_cancelled ? STATUS_CANCELLED : status,
                                    .duration_ms = end.duration_ms});
    if (stops && !is_cancelled) report_failure(run, step, end);
    if (stops) {
        preparation->has_failed = true;
        preparation->on_done(preparation->context, false);
        return;
    }
    array_push(&run->arena, &preparation->done, *step);
    start_next(preparation);
}

static void close_if_idle(const Preparation *preparation) {
    for (size_t i = 0; i < preparation->started.count; i++) {
        if (preparation->started.items[i]->process) return;
    }
    if (preparation->on_closed) preparation->on_closed(preparation->run);
}

static void on_step_gone(void *context) {
    StartedStep *started = context;
    started->process = NULL;
    close_if_idle(started->preparation);
}

static void start_next(Preparation *preparation) {
    ActiveRun *run = preparation->run;
    StepList steps = preparation->steps;
    while (preparation->next < steps.count && !is_due(run, &steps.items[preparation->next]))
        preparation->next++;
    if (preparation->next == steps.count || run->shared.is_cancelled) {
        preparation->on_done(preparation->context, !run->shared.is_cancelled);
        return;
    }
    const Step *step = &steps.items[preparation->next];
    tell_watch(run, step, true, false);
    StartedStep *started = arena_new(&run->arena, StartedStep);
    started->preparation = preparation;
    started->process = step_start(&(StepOptions){run->engine->loop, run->engine->system,
                                                 preparation->root, step_command(&run->arena, step),
                                                 started, on_step_end, on_step_gone});
    array_push(&run->arena, &preparation->started, started);
    tally_emit(&run->tally,
               (Event){.kind = EVENT_STEP_START, .text = step->line, .folder = step->cwd});
}

void preparation_start(ActiveRun *run, Str root, StepList steps,
                       void (*on_done)(void *context, bool is_ready), void *context) {
    Preparation *preparation = &run->preparation;
    *preparation = (Preparation){run,
                                 root,
                                 steps,
                                 .done = preparation->done,
                                 .started = preparation->started,
                                 .context = context,
                                 .on_done = on_done};
    start_next(preparation);
}

void preparation_cancel(Preparation *preparation) {
    for (size_t i = 0; i < preparation->started.count; i++) {
        StartedStep *started = preparation->started.items[i];
        if (started->process && (!started->has_ended || preparation->on_closed))
            process_stop(started->process);
    }
}

void preparation_close(ActiveRun *run, void (*on_closed)(ActiveRun *run)) {
    run->preparation.run = run;
    run->preparation.on_closed = on_closed;
    preparation_cancel(&run->preparation);
    close_if_idle(&run->preparation);
}
