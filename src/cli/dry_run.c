#include "cli/dry_run.h"

#include "wire/shown_command.h"

static void add_json(StrBuf *out, Arena *scratch, const ShownCommand *shown) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_write_string(&json, "event", S("command"));
    shown_command_write(&json, scratch, shown);
    json_close_object(&json);
}

void dry_run_print(Cli *cli, const Command *command, bool as_json) {
    Arena *arena = cli->arena;
    ShownCommand shown = command_show(arena, command, shell_of_user(cli->host));
    if (!as_json && shown.line.len == 0) {
        shown = command_show(arena, command, &shell_posix);
        cli_print_note(cli, (Error){.message = S("Your shell cannot carry a character of this "
                                                 "command, so it is written for sh.")});
    }
    if (as_json)
        add_json(&cli->out.page.text, arena, &shown);
    else
        strbuf_add(&cli->out.page.text, shown.line);
    page_end_line(&cli->out.page);
    output_flush(&cli->out);
    if (as_json || shown.secrets.count == 0) return;
    Str names = str_join(arena, secret_names(arena, &shown), S(", "));
    Str message =
        str_concat(arena, S("Values from env files are never shown. Export these first: "), names);
    cli_print_note(cli, (Error){.message = message});
}
