#include "framework/lister.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, "test");
    command_add_all(out, &command, request->arguments);
    command_add(out, &command, S("--list"));
    command_add(out, &command, S("--pass-with-no-tests"));
    command_add_option(out, &command, "--reporter",
                       list_reporter(out, request, "playwright/list.cjs"));
    list_add_flags(out, request, &command);
    return command;
}

const FileLister playwright_lister = {.command = make_command, .omits_empty_files = true};
