#include "framework/held.h"

RunnerCommand held_stand_in(Arena *out, const RunnerRequest *request, const char *label) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    command->argv = (StrList){0};
    command_add(out, command, request->launch->runtime);
    command_add(out, command, runner_reporter(out, request, "shared/stand-in.cjs"));
    if (request->extra_args.count)
        array_push(
            out, &made.notices,
            str_format(out, "The script's program starts %s itself, so arguments do not reach it.",
                       label));
    return made;
}
