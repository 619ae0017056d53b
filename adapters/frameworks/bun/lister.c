// Bun has no list command. A preload notes each test file, and empties it.
#include "framework/lister.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, "test");
    command_add(out, &command, S("--pass-with-no-tests"));
    list_add_flags(out, request, &command);
    command.argv = arguments_without(out, command.argv, "--reporter --reporter-outfile");
    command_add_option(out, &command, "--preload", list_reporter(out, request, "bun/list.cjs"));
    command_add_all(out, &command, request->arguments);
    return command;
}

const FileLister bun_lister = {.command = make_command};
