#include "server/command_line.h"

#include "front/shown_command.h"
#include "server/planning.h"

static const struct {
    const char *name;
    const Shell *shell;
} SHELLS[] = {{"sh", &shell_posix},
              {"fish", &shell_fish},
              {"powershell", &shell_powershell},
              {"cmd", &shell_cmd}};

typedef struct {
    Arena *arena;
    const Shell *shell;
    VariableList secrets;
    Map secret_values;
    StrList problems;
    StrList notices;
} Answer;

static void add_once(Answer *answer, StrList *list, Str text) {
    if (!strlist_contains(*list, text)) array_push(answer->arena, list, text);
}

static void add_messages(Answer *answer, StrList *list, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) add_once(answer, list, errors.items[i].message);
}

static void add_secret(Answer *answer, Variable *secret) {
    const Variable *known = map_get(&answer->secret_values, secret->name);
    if (!known) {
        map_put(answer->arena, &answer->secret_values, secret->name, secret);
        array_push(answer->arena, &answer->secrets, *secret);
    } else if (!str_eq(known->value, secret->value)) {
        add_once(answer, &answer->problems,
                 str_format(answer->arena,
                            "The env files of these projects differ in %.*s. Run them one by one.",
                            STR_ARG(secret->name)));
    }
}

static void write_command(Answer *answer, JsonWriter *json, const Command *command) {
    ShownCommand shown = command_show(answer->arena, command, answer->shell);
    if (shown.line.len == 0) {
        add_once(answer, &answer->problems,
                 S("A title, path or variable holds a character that this shell cannot carry, such "
                   "as a line break. Run it without a terminal, or in another shell."));
        return;
    }
    json_open_object(json, NULL);
    shown_command_write(json, answer->arena, &shown);
    json_close_object(json);
    for (size_t i = 0; i < shown.secrets.count; i++) add_secret(answer, &shown.secrets.items[i]);
}

static void write_answer(Planning *planning, JsonWriter *json) {
    Answer answer = {.arena = &planning->arena, .shell = planning->context};
    add_messages(&answer, &answer.problems, planning->errors);
    add_messages(&answer, &answer.notices, planning->notes);
    json_open_object(json, NULL);
    json_open_array(json, "commands");
    for (size_t i = 0; i < planning->parts.count; i++) {
        TerminalPlan plan = plan_for_terminal(answer.arena, &planning->parts.items[i]->plan);
        add_messages(&answer, &answer.problems, plan.problems);
        for (size_t j = 0; j < plan.notices.count; j++)
            add_once(&answer, &answer.notices, plan.notices.items[j]);
        for (size_t j = 0; j < plan.commands.count; j++)
            write_command(&answer, json, &plan.commands.items[j]);
    }
    json_close_array(json);
    json_open_object(json, "secrets");
    for (size_t i = 0; i < answer.secrets.count; i++) {
        Variable secret = answer.secrets.items[i];
        json_write_string(json, str_to_c(answer.arena, secret.name), secret.value);
    }
    json_close_object(json);
    json_write_strings(json, "problems", answer.problems);
    json_write_strings(json, "notices", answer.notices);
    json_close_object(json);
}

void handle_command_line(Request *request) {
    const Json *name = param_optional(request, request->params, "shell", JSON_STRING);
    size_t at = 0;
    while (name && at < COUNT_OF(SHELLS) && !str_is(name->string, SHELLS[at].name)) at++;
    if (at == COUNT_OF(SHELLS)) {
        request_fail(request, RPC_INVALID_PARAMS, "\"shell\" must be sh, fish, powershell or cmd");
        return;
    }
    Planning *planning = planning_new(request, request->params);
    if (planning) planning_answer_with(planning, request, write_answer, (void *)SHELLS[at].shell);
}
