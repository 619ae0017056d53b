// Node has no list command. It starts a process for each file, which a preload ends at once.
#include "framework/lister.h"
#include "framework/runner.h"
#include "frameworks/node/borp.h"

static Command ask_borp(Arena *out, const ListRequest *request) {
    StrList flags = arguments_without(out, request->launch->args, "--reporter");
    Command command =
        borp_command(out, request->launch, flags, list_reporter(out, request, "node/borp.cjs"));
    array_push(out, &command.env, (Variable){.name = S("JTR_REQUEST")});
    command_add_all(out, &command, request->arguments);
    array_push(out, &command.env, (Variable){.name = S("NODE_TEST_CONTEXT")});
    return command;
}

static Command make_command(Arena *out, const ListRequest *request) {
    if (borp_starts(request->launch)) return ask_borp(out, request);
    Command command = list_command(out, request, "--test");
    command_add_option(out, &command, "--require", list_reporter(out, request, "node/list.cjs"));
    StrList args = request->launch->args;
    for (size_t i = 0; i < args.count; i++) {
        if (!str_contains(args.items[i], S("test-isolation")) &&
            !str_starts_with(args.items[i], S("--test-reporter")) &&
            !str_starts_with(args.items[i], S("--test-global-setup")))
            command_add(out, &command, args.items[i]);
    }
    command_add_all(out, &command, request->arguments);
    array_push(out, &command.env, (Variable){.name = S("NODE_TEST_CONTEXT")});
    return command;
}

const FileLister node_lister = {.command = make_command};
