// A command as it may be shown: without the values that come from env files.
#pragma once

#include "base/json.h"
#include "base/shell.h"
#include "framework/command.h"
#include "os/host.h"

typedef struct {
    ShellCommand command;
    VariableList secrets;
    Str line; // empty if the shell cannot carry the command
} ShownCommand;

// The one that JTR_SHELL names, or else a guess.
const Shell *shell_of_user(const Host *host);

// The command must come from a TerminalPlan, which has references in place of those values.
ShownCommand command_show(Arena *out, const Command *command, const Shell *shell);
StrList secret_names(Arena *out, const ShownCommand *shown);
// With `${NAME}` in place of each value from an env file.
StrList shown_arguments(Arena *out, StrList argv);
// Writes its members into an open object.
void shown_command_write(JsonWriter *json, Arena *scratch, const ShownCommand *shown);
