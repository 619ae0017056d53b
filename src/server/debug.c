#include "server/debug.h"

#include "server/planning.h"
#include "wire/debug_configuration.h"

static void write_answer(Planning *planning, JsonWriter *json) {
    Arena *arena = &planning->arena;
    TerminalPlan plan = planning_for_terminal(planning);
    StrList names = {0};
    json_open_object(json, NULL);
    json_open_array(json, "configurations");
    for (size_t i = 0; i < plan.commands.count; i++) {
        Error error = debug_configuration_write(json, arena, planning->server->system, &plan, i,
                                                SECRETS_INLINE);
        if (error.code)
            terminal_plan_add_problem(arena, &plan, error);
        else
            array_push(arena, &names,
                       str_from(plan.invocations.items[i]->project->framework->name));
    }
    json_close_array(json);
    json_write_strings(json, "frameworks", names);
    write_terminal_messages(json, &plan);
    json_close_object(json);
}

void handle_debug_configurations(Request *request) {
    Planning *planning = planning_new(request, request->params);
    if (!planning) return;
    planning->options.debug.is_on = true;
    planning_answer_with(planning, request, write_answer, NULL);
}
