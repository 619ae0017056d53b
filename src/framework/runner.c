#include "framework/runner.h"

#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"
#include "framework/config.h"

bool runner_is_untested(const Runner *runner, Version installed) {
    Version tested = runner->tested_version;
    if (tested.major) return installed.major > tested.major;
    return tested.minor && (installed.major > 0 || installed.minor > tested.minor);
}

Command command_from_launch(Arena *out, const Launch *launch) {
    Command command = {.cwd = launch->cwd, .path_folders = launch->path_folders};
    array_append(out, &command.env, launch->implied);
    for (size_t i = 0; i < launch->env.count; i++) {
        array_push(out, &command.env, launch->env.items[i]);
    }
    command_add(out, &command, launch->runtime);
    command_add_all(out, &command, launch->runtime_args);
    if (launch->entry.len) command_add(out, &command, launch->entry);
    command_add_all(out, &command, launch->entry_args);
    return command;
}

void command_wrap(Arena *out, Command *command, const Launch *launch) {
    if (!launch->wrapping.len) return;
    StrList inner = command->argv;
    command->argv = (StrList){0};
    command_add(out, command,
                str_is(array_last(&launch->script->step.shell), "-c")
                    ? launch->script->step.shell.items[0]
                    : S("/bin/sh"));
    command_add(out, command, S("-c"));
    command_add(out, command, str_concat(out, launch->wrapping, S("\"$@\"")));
    command_add(out, command, S("sh"));
    command_add_all(out, command, inner);
}

void command_add(Arena *out, Command *command, Str argument) {
    array_push(out, &command->argv, argument);
}

void command_add_all(Arena *out, Command *command, StrList arguments) {
    for (size_t i = 0; i < arguments.count; i++) command_add(out, command, arguments.items[i]);
}

Str command_file_argument(Arena *out, const Command *command, Str path) {
    if (!path_is_inside(path, command->cwd)) return path;
    Str relative = path_relative(out, command->cwd, path);
    return str_starts_with(relative, S("-")) ? path : relative;
}

Str command_variable(Arena *out, const Command *command, const Host *host, Str name) {
    Str value = host->variable(host, out, name);
    for (size_t i = 0; i < command->env.count; i++) {
        if (str_eq(command->env.items[i].name, name)) value = command->env.items[i].value;
    }
    return value;
}

StrList command_changes(Arena *out, const Command *command) {
    StrList changes = {0};
    for (size_t i = 0; i < command->env.count; i++) {
        Variable variable = command->env.items[i];
        array_push(out, &changes,
                   variable.value.ptr ? str_format(out, "%.*s=%.*s", STR_ARG(variable.name),
                                                   STR_ARG(variable.value))
                                      : variable.name);
    }
    return changes;
}

void command_extend_variable(Arena *out, Command *command, const Host *host, Str name, Str option) {
    Str value = command_variable(out, command, host, name);
    value = value.len ? str_format(out, "%.*s %.*s", STR_ARG(value), STR_ARG(option)) : option;
    array_push(out, &command->env, (Variable){.name = name, .value = value});
}

Str arguments_value(StrList arguments, Str name) {
    Str value = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        if (!str_starts_with(arguments.items[i], name)) continue;
        Str rest = str_skip(arguments.items[i], name.len);
        if (str_starts_with(rest, S("="))) value = str_skip(rest, 1);
        if (rest.len == 0 && i + 1 < arguments.count) value = arguments.items[i + 1];
    }
    return value;
}

StrList arguments_values(Arena *out, StrList arguments, const char *flags) {
    StrList values = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        Str value = arguments.items[i];
        Str name = str_cut(&value, '=');
        if (!name_list_find(flags, name, &name)) continue;
        if (value.len == 0 && i + 1 < arguments.count) value = arguments.items[i + 1];
        array_push(out, &values, value);
    }
    return values;
}

bool arguments_have(StrList arguments, const char *flags) {
    for (size_t i = 0; flags && i < arguments.count; i++) {
        Str argument = arguments.items[i];
        Str name = str_cut(&argument, '=');
        if (name_list_find(flags, name, &name)) return true;
    }
    return false;
}

StrList arguments_without(Arena *out, StrList arguments, const char *flags) {
    StrList rest = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        if (!arguments_have((StrList){&arguments.items[i], 1, 1}, flags))
            array_push(out, &rest, arguments.items[i]);
    }
    return rest;
}

StrList runner_arguments(Arena *out, const RunnerRequest *request) {
    Command both = {0};
    command_add_all(out, &both, request->launch->args);
    command_add_all(out, &both, request->extra_args);
    return both.argv;
}

Str runner_reporter(Arena *out, const RunnerRequest *request, const char *name) {
    return path_child(out, request->reporting->reporters, str_from(name));
}

void command_add_option(Arena *out, Command *command, const char *flag, Str value) {
    if (value.len) command_add(out, command, str_format(out, "%s=%.*s", flag, STR_ARG(value)));
}

void runner_note_twins(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    if (!name_filter_has_twins(request->filter)) return;
    array_push(out, &made->notices,
               S("The command also runs the tests that have the same titles as a picked one."));
}

Str runner_reporter_url(Arena *out, const RunnerRequest *request, const char *name) {
    return runner_file_url(out, runner_reporter(out, request, name));
}

Str runner_file_url(Arena *out, Str path) {
    StrBuf url = {.arena = out};
    percent_add_file_url(&url, path, "/-._~!\"$&'()+,:;<=>@[]^`{|}");
    return strbuf_str(&url);
}

Str runner_require_option(Arena *out, Str path) {
    StrBuf option = {.arena = out};
    strbuf_add(&option, S("--require "));
    json_add_string(&option, path);
    return strbuf_str(&option);
}

Str runner_import_option(Arena *out, Str path) {
    StrBuf option = {.arena = out};
    strbuf_add(&option, S("--import "));
    json_add_string(&option, runner_file_url(out, path));
    return strbuf_str(&option);
}
