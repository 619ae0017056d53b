#include "server/command_line.h"

#include "server/plan_answer.h"
#include "wire/shown_command.h"

typedef struct {
    Arena *arena;
    const Shell *shell;
    VariableList secrets;
    Map secret_values;
    TerminalPlan *plan;
} Answer;

static void add_problem(Answer *answer, Str message) {
    terminal_plan_add_problem(answer->arena, answer->plan, (Error){.message = message});
}

static void add_secret(Answer *answer, Variable *secret) {
    const Variable *known = map_get(&answer->secret_values, secret->name);
    if (!known) {
        map_put(answer->arena, &answer->secret_values, secret->name, secret);
        array_push(answer->arena, &answer->secrets, *secret);
    } else if (!str_eq(known->value, secret->value)) {
        add_problem(
            answer,
            str_format(answer->arena,
                       "The env files of these projects differ in %.*s. Run them one by one.",
                       STR_ARG(secret->name)));
    }
}

static void write_command(Answer *answer, JsonWriter *json, const Command *command) {
    ShownCommand shown = command_show(answer->arena, command, answer->shell);
    if (shown.line.len == 0) {
        add_problem(
            answer,
            S("A title, path or variable holds a character that this shell cannot carry, such "
              "as a line break. Run it without a terminal, or in another shell."));
        return;
    }
    json_open_object(json, NULL);
    shown_command_write(json, answer->arena, &shown);
    json_close_object(json);
    for (size_t i = 0; i < shown.secrets.count; i++) add_secret(answer, &shown.secrets.items[i]);
}

static void write_answer(const Server *server, Arena *arena, JsonWriter *json, TerminalPlan *plan,
                         const void *shell) {
    (void)server;
    Answer answer = {arena, shell, .plan = plan};
    json_open_array(json, "commands");
    for (size_t i = 0; i < plan->commands.count; i++)
        write_command(&answer, json, &plan->commands.items[i]);
    json_close_array(json);
    json_open_object(json, "secrets");
    for (size_t i = 0; i < answer.secrets.count; i++) {
        Variable secret = answer.secrets.items[i];
        json_write_string(json, str_to_c(answer.arena, secret.name), secret.value);
    }
    json_close_object(json);
}

void handle_command_line(Request *request) {
    const Json *name = param_optional(request, request->params, "shell", JSON_STRING);
    const Shell *shell = name ? shell_named(name->string) : &shell_posix;
    if (!shell) {
        request_fail(request, RPC_INVALID_PARAMS, "\"shell\" must be sh, fish, powershell or cmd");
        return;
    }
    plan_answer_start(request, (DebugMode){0}, write_answer, shell);
}
