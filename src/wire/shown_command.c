#include "wire/shown_command.h"

#include "os/platform.h"

const Shell *shell_of_user(const Host *host) {
    ScopedArena scratch = {0};
    const Shell *shell = shell_named(host->variable(host, &scratch, S("JTR_SHELL")));
    if (!shell) shell = platform_shell(&scratch, host);
    return shell;
}

static bool is_replaced_later(VariableList variables, size_t index) {
    for (size_t i = index + 1; i < variables.count; i++) {
        if (str_eq(variables.items[i].name, variables.items[index].name)) return true;
    }
    return false;
}

ShownCommand command_show(Arena *out, const Command *command, const Shell *shell) {
    ShownCommand shown = {.command = {.argv = command->argv,
                                      .cwd = command->cwd,
                                      .path_folders = command->path_folders}};
    for (size_t i = 0; i < command->env.count; i++) {
        Variable variable = command->env.items[i];
        // A variable that replaces a secret one may refer to it.
        if (variable.is_secret)
            array_push(out, &shown.secrets,
                       (Variable){variable.name, variable.hidden, .is_secret = true});
        else if (!variable.is_implied && !is_replaced_later(command->env, i))
            array_push(out, &shown.command.variables,
                       (ShellVariable){variable.name, variable.value});
    }
    StrBuf line = {.arena = out};
    if (shell_can_carry(shell, &shown.command)) shell->add_command(&line, &shown.command);
    shown.line = strbuf_str(&line);
    return shown;
}

StrList secret_names(Arena *out, const ShownCommand *shown) {
    StrList names = {0};
    for (size_t i = 0; i < shown->secrets.count; i++)
        array_push(out, &names, shown->secrets.items[i].name);
    return names;
}

StrList shown_arguments(Arena *out, StrList argv) {
    StrList spelled = {0};
    for (size_t i = 0; i < argv.count; i++)
        array_push(out, &spelled, references_spell(out, argv.items[i]));
    return spelled;
}

void shown_command_write(JsonWriter *json, Arena *scratch, const ShownCommand *shown) {
    const ShellCommand *command = &shown->command;
    json_write_strings(json, "argv", shown_arguments(scratch, command->argv));
    json_write_string(json, "cwd", command->cwd);
    json_open_object(json, "env");
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        json_write_string(json, str_to_c(scratch, variable.name),
                          references_spell(scratch, variable.value));
    }
    json_close_object(json);
    json_write_strings(json, "secretEnv", secret_names(scratch, shown));
    json_write_strings(json, "pathFolders", command->path_folders);
    json_write_string(json, "shell", shown->line);
}
