#include "server/debug.h"

#include "server/plan_answer.h"
#include "wire/debug_configuration.h"

static void write_answer(const Server *server, Arena *arena, JsonWriter *json, TerminalPlan *plan,
                         const void *context) {
    (void)context;
    StrList names = {0};
    json_open_array(json, "configurations");
    for (size_t i = 0; i < plan->commands.count; i++) {
        Error error =
            debug_configuration_write(json, arena, server->system, plan, i, SECRETS_INLINE);
        if (error.code)
            terminal_plan_add_problem(arena, plan, error);
        else
            array_push(arena, &names,
                       str_from(plan->invocations.items[i]->project->framework->name));
    }
    json_close_array(json);
    json_write_strings(json, "frameworks", names);
}

void handle_debug_configurations(Request *request) {
    plan_answer_start(request, (DebugMode){.is_on = true}, write_answer, NULL);
}
