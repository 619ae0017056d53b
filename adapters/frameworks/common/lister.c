// Vitest and Rstest have the same list command.
#include "framework/lister.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, "list");
    command_add_all(out, &command, request->arguments);
    command_add(out, &command, S("--filesOnly"));
    command_add_option(out, &command, "--json", request->answer);
    list_add_flags(out, request, &command);
    return command;
}

const FileLister files_only_lister = {.command = make_command};
