// Deno has no list command. A preload prints the name of each test file, and no test is picked.
#include "framework/lister.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, "test");
    command_add_all(out, &command, request->arguments);
    command_add(out, &command, S("--permit-no-files"));
    command_add(out, &command, S("--filter=/a^/"));
    StrList args = request->launch->args;
    if (!strlist_contains(args, S("--no-check")) && !arguments_value(args, S("--no-check")).ptr)
        command_add(out, &command, S("--no-check"));
    command_add_option(out, &command, "--preload",
                       runner_file_url(out, list_reporter(out, request, "deno/list.mjs")));
    Launch launch = *request->launch;
    launch.args = arguments_without(out, args, "--filter --junit-path --doc --permit-no-files");
    ListRequest plain = *request;
    plain.launch = &launch;
    list_add_flags(out, &plain, &command);
    return command;
}

const FileLister deno_lister = {.command = make_command, .exits_with_failure = true};
