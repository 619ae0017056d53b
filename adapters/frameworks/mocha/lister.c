#include "framework/lister.h"
#include "config.h"
#include "framework/runner.h"

// The hook is also named as a spec, because Mocha gives up when it finds none.
static Command make_command(Arena *out, const ListRequest *request) {
    Str hook = list_reporter(out, request, "mocha/list.cjs");
    Command command = list_command(out, request, NULL);
    command_add_all(out, &command, mocha_specs(request->launch, request->arguments));
    command_add(out, &command, hook);
    command_add_option(out, &command, "--require", hook);
    list_add_flags(out, request, &command);
    return command;
}

const FileLister mocha_lister = {.command = make_command};
