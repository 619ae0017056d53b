// `jtr explain`: why a file is a test or is not, and how it would be run.
#include "engine/explain.h"
#include "base/json.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/json_lines.h"
#include "cli/targets.h"
#include "wire/shown_command.h"

static void write_variables(JsonWriter *json, const Explanation *explanation) {
    json_open_array(json, "env");
    for (size_t i = 0; i < explanation->variables.count; i++) {
        Fact variable = explanation->variables.items[i];
        Str value = variable.value;
        Str name = str_cut(&value, '=');
        json_open_object(json, NULL);
        json_write_string(json, "name", name);
        if (name.len < variable.value.len) json_write_string(json, "value", value);
        json_write_string(json, "origin", variable.origin);
        json_close_object(json);
    }
    json_close_array(json);
}

static void add_json(Cli *cli, const FileExplanation *explained) {
    const Explanation *explanation = &explained->explanation;
    JsonWriter json = {.out = &cli->out.page.text};
    json_open_object(&json, NULL);
    json_write_string(&json, "file", path_relative(cli->arena, cli->cwd, explained->path));
    json_write_boolean(&json, "isTest", explanation->assignment.project != NULL);
    if (!explanation->assignment.project)
        json_write_string(&json, "reason", explanation->assignment.reason);
    const Fact *facts = explanation->facts.items;
    for (size_t i = 0; i < explanation->facts.count; i++)
        json_write_string(&json, facts[i].name, facts[i].value);
    json_open_object(&json, "origins");
    for (size_t i = 0; i < explanation->facts.count; i++) {
        if (facts[i].origin.len) json_write_string(&json, facts[i].name, facts[i].origin);
    }
    json_close_object(&json);
    write_variables(&json, explanation);
    if (explained->commands.count) {
        json_write_strings(&json, "argv",
                           shown_arguments(cli->arena, explained->commands.items[0].argv));
        json_write_string(
            &json, "command",
            command_show(cli->arena, &explained->commands.items[0], shell_of_user(cli->host)).line);
    }
    json_write_problems(&json, cli->arena, cli->cwd, explained->problems);
    json_close_object(&json);
    page_end_line(&cli->out.page);
}

ExitCode command_explain(Cli *cli, const Options *options) {
    Search search = search_open(cli, options);
    if (!search.errors.count &&
        (search.picks.count != 1 ||
         cli->host->kind_of(cli->host, search.picks.items[0].path) != FILE_REGULAR))
        array_push(
            cli->arena, &search.errors,
            (Error){.code = ERROR_USAGE,
                    .message = S("explain needs one file, as in `jtr explain src/cart.test.ts`")});
    if (!search.errors.count) {
        FileExplanation explained = explain_file(&search, search.picks.items[0].path);
        if (options_have(options, FLAG_JSON))
            add_json(cli, &explained);
        else
            explanation_show(&cli->out.page, cli->arena, &explained);
        output_flush(&cli->out);
    }
    cli_print_errors(cli, search.errors);
    search_close(&search);
    return search.errors.count ? EXIT_CANNOT_RUN : EXIT_OK;
}
