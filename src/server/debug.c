#include "server/debug.h"

#include "front/debug_configuration.h"
#include "server/planning.h"

static void add_once(Arena *out, StrList *list, Str text) {
    if (!strlist_contains(*list, text)) array_push(out, list, text);
}

static void add_messages(Arena *out, StrList *list, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) add_once(out, list, errors.items[i].message);
}

static void write_answer(Planning *planning, JsonWriter *json) {
    Arena *arena = &planning->arena;
    StrList problems = {0};
    StrList notices = {0};
    StrList names = {0};
    add_messages(arena, &problems, planning->errors);
    add_messages(arena, &notices, planning->notes);
    json_open_object(json, NULL);
    json_open_array(json, "configurations");
    for (size_t i = 0; i < planning->parts.count; i++) {
        TerminalPlan plan = plan_for_terminal(arena, &planning->parts.items[i]->plan);
        add_messages(arena, &problems, plan.problems);
        for (size_t j = 0; j < plan.notices.count; j++)
            add_once(arena, &notices, plan.notices.items[j]);
        for (size_t j = 0; j < plan.commands.count; j++) {
            Error error =
                debug_configuration_write(json, arena, &host_system, &plan, j, SECRETS_INLINE);
            const Framework *framework = plan.invocations.items[j]->project->framework;
            if (error.code)
                add_once(arena, &problems, error.message);
            else
                array_push(arena, &names, str_from(framework->name));
        }
    }
    json_close_array(json);
    json_write_strings(json, "frameworks", names);
    json_write_strings(json, "problems", problems);
    json_write_strings(json, "notices", notices);
    json_close_object(json);
}

void handle_debug_configurations(Request *request) {
    Planning *planning = planning_new(request, request->params);
    if (!planning) return;
    planning->options.debug.is_on = true;
    planning_answer_with(planning, request, write_answer, NULL);
}
