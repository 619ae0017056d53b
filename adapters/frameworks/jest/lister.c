#include "framework/lister.h"
#include "arguments.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, NULL);
    StrList arguments = jest_search_arguments(out, request->launch, request->arguments);
    command_add_all(out, &command, arguments_without(out, arguments, "--json --outputFile"));
    command_add(out, &command, S("--listTests"));
    command_add(out, &command, S("--json"));
    command_add_option(out, &command, "--config", request->launch->config);
    return command;
}

const FileLister jest_lister = {.command = make_command};
