#include "framework/lister.h"

#include "base/path.h"
#include "framework/runner.h"

Command list_command(Arena *out, const ListRequest *request, const char *subcommand) {
    Command command = command_from_launch(out, request->launch);
    if (subcommand) command_add(out, &command, str_from(subcommand));
    return command;
}

void list_add_flags(Arena *out, const ListRequest *request, Command *command) {
    if (!strlist_contains(request->launch->args, S("--no-config")))
        command_add_option(out, command, "--config", request->launch->config);
    command_add_all(out, command, request->launch->args);
}

void list_restore_flag(Arena *out, const ListRequest *request, Command *command, const char *name) {
    for (size_t i = 0; i < request->options.count; i++) {
        Option option = request->options.items[i];
        if (str_is(option.name, name)) command_add_option(out, command, name, option.value);
    }
}

Str list_reporter(Arena *out, const ListRequest *request, const char *name) {
    return path_child(out, request->reporters, str_from(name));
}
