#include "server/plan_answer.h"

#include "server/selection.h"

#include <stdlib.h>

typedef struct {
    const Server *server;
    EngineRun *run;
    Deferred *request; // NULL once it is cancelled
    PlanWriter write;
    const void *context;
} PlanAnswer;

static void cancel(void *context) {
    PlanAnswer *answer = context;
    deferred_cancelled(answer->request);
    answer->request = NULL;
    engine_cancel(answer->run);
}

static Str answer_json(Arena *arena, const PlanAnswer *answer) {
    const RunPlan *planned = &answer->run->plan;
    TerminalPlan plan = {.commands = planned->terminal.commands,
                         .invocations = planned->terminal.invocations};
    for (size_t i = 0; i < planned->errors.count; i++)
        terminal_plan_add_problem(arena, &plan, planned->errors.items[i]);
    for (size_t i = 0; i < planned->notes.count; i++)
        terminal_plan_add_notice(arena, &plan, planned->notes.items[i].message);
    JsonWriter *json = object_begin(arena);
    answer->write(answer->server, arena, json, &plan, answer->context);
    json_open_array(json, "problems");
    for (size_t i = 0; i < plan.problems.count; i++)
        json_write_string(json, NULL, plan.problems.items[i].message);
    json_close_array(json);
    json_write_strings(json, "notices", plan.notices);
    return object_end(json);
}

static void on_event(void *context, const Event *event) {
    PlanAnswer *answer = context;
    if (event->kind != EVENT_END) return;
    ScopedArena arena = {0};
    if (answer->request) deferred_answer(answer->request, answer_json(&arena, answer));
    free(answer);
}

void plan_answer_start(Request *request, DebugMode debug, PlanWriter write, const void *context) {
    Server *server = request->server;
    RunRequest run = selection_read(request, request->params).request;
    if (request->code) return;
    run.only_plans = true;
    run.options.debug = debug;
    PlanAnswer *answer = heap_alloc(sizeof(PlanAnswer));
    *answer = (PlanAnswer){server, engine_run(&server->engine, &run, (EventSink){answer, on_event}),
                           request_defer(request, cancel, answer), write, context};
}
