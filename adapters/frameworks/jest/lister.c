#include "framework/lister.h"
#include "framework/runner.h"

static Command make_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, NULL);
    command_add_all(out, &command, request->arguments);
    // The flag changed its name in version 30, but arguments mean the same in every version.
    for (size_t i = 0; i < request->options.count; i++) {
        Option option = request->options.items[i];
        if (str_is(option.name, "--testPathPatterns") && option.value.len)
            command_add(out, &command, option.value);
    }
    command_add(out, &command, S("--listTests"));
    command_add(out, &command, S("--json"));
    list_add_flags(out, request, &command);
    return command;
}

const FileLister jest_lister = {.command = make_command};
