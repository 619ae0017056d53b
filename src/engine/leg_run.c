#include "engine/leg_run.h"

#include "engine/active_run.h"

static void on_inner_event(void *context, const Event *event) {
    ActiveRun *run = context;
    if (event->kind == EVENT_END) {
        run->preparation.done = run->leg->preparation.done;
        run->preparation.done.capacity = run->preparation.done.count;
        run->leg = NULL;
        active_run_continue(run);
    } else if (event->kind != EVENT_PLANNED && event->kind != EVENT_PICKED) {
        tally_emit(&run->tally, *event);
    }
}

static void on_prepared(void *context, bool is_ready) {
    ActiveRun *run = context;
    const RunPlan *plan = &run->shared.plan;
    const PlannedScript *planned = plan->scripts.scripts.items[run->next_script - 1];
    if (!is_ready) {
        run->next_script = plan->scripts.scripts.count;
        active_run_continue(run);
        return;
    }
    RunRequest request = run->shared.request;
    request.scopes.items += planned->scope;
    request.scopes.count = 1;
    request.errors.count = 0;
    request.is_strict = false;
    request.inner.outer = plan->scopes.items[planned->scope];
    request.inner.leg = planned->leg;
    run->leg = active_run_start_inner(run, &request, &run->order, (EventSink){run, on_inner_event});
    run->leg->preparation.done = run->preparation.done;
    run->leg->preparation.done.capacity = run->preparation.done.count;
}

// The outer run has the steps, so that a server which one starts outlives its leg.
void leg_run_start(ActiveRun *run, const PlannedScript *planned) {
    Str root = run->shared.plan.scopes.items[planned->scope]->search.root;
    preparation_start(run, root, planned->steps, on_prepared, run);
}
