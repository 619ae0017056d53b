#include "cli/dry_run.h"

#include "base/json.h"
#include "base/shell.h"

static void add_json(StrBuf *out, const ShellCommand *command, StrList secrets, Str line) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_write_string(&json, "event", S("command"));
    json_write_strings(&json, "argv", command->argv);
    json_write_string(&json, "cwd", command->cwd);
    json_open_object(&json, "env");
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        json_write_string(&json, str_to_c(out->arena, variable.name), variable.value);
    }
    json_close_object(&json);
    json_write_strings(&json, "secretEnv", secrets);
    json_write_strings(&json, "pathFolders", command->path_folders);
    json_write_string(&json, "shell", line);
    json_close_object(&json);
}

static bool is_replaced_later(VariableList variables, size_t index) {
    for (size_t i = index + 1; i < variables.count; i++) {
        if (str_eq(variables.items[i].name, variables.items[index].name)) return true;
    }
    return false;
}

static ShellCommand without_secrets(Arena *arena, const Command *command, StrList *secrets) {
    ShellCommand shown = {
        .argv = command->argv, .cwd = command->cwd, .path_folders = command->path_folders};
    for (size_t i = 0; i < command->env.count; i++) {
        Variable variable = command->env.items[i];
        if (is_replaced_later(command->env, i)) continue;
        if (variable.is_secret)
            array_push(arena, secrets, variable.name);
        else
            array_push(arena, &shown.variables, (ShellVariable){variable.name, variable.value});
    }
    return shown;
}

Str dry_run_line(Arena *out, const Command *command) {
    ShellCommand shown = without_secrets(out, command, &(StrList){0});
    StrBuf line = {.arena = out};
    shell_posix.add_command(&line, &shown);
    return strbuf_str(&line);
}

void dry_run_print(Cli *cli, const Command *command, bool as_json) {
    Arena *arena = cli->arena;
    StrList secrets = {0};
    ShellCommand shown = without_secrets(arena, command, &secrets);
    Str line = dry_run_line(arena, command);
    if (as_json)
        add_json(&cli->out.page.text, &shown, secrets, line);
    else
        strbuf_add(&cli->out.page.text, line);
    page_end_line(&cli->out.page);
    output_flush(&cli->out);
    if (as_json || secrets.count == 0) return;
    Str message = str_format(arena, "Values from env files are never shown. Export these first: %s",
                             str_to_c(arena, str_join(arena, secrets, S(", "))));
    cli_print_note(cli, (Error){.message = message});
}
