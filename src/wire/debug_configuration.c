#include "wire/debug_configuration.h"

#include "base/path.h"
#include "os/local_socket.h"
#include "os/process_tree.h"
#include "project/env_launcher.h"
#include "project/variables.h"
#include "wire/shown_command.h"

#include <uv.h>

typedef struct {
    Arena *arena;
    const Host *host;
    const Project *project;
    Command command;
    ShownCommand shown;
    Str launcher; // jtr's own path, if it has to read the env files; else empty
    unsigned port;
} Debuggee;

static Str path_variable(const Debuggee *debuggee) {
    Arena *arena = debuggee->arena;
    Str separator = {&process_path_separator, 1};
    Str folders = str_join(arena, debuggee->command.path_folders, separator);
    Str path = command_variable(arena, &debuggee->command, debuggee->host, S("PATH"));
    if (folders.len && path.len) folders = str_concat(arena, folders, separator);
    return str_concat(arena, folders, path);
}

// What the configuration sets besides the secrets, with PATH last.
static VariableList plain_variables(const Debuggee *debuggee) {
    VariableList variables = {0};
    for (size_t i = 0; i < debuggee->shown.command.variables.count; i++) {
        ShellVariable variable = debuggee->shown.command.variables.items[i];
        if (!str_is(variable.name, "PATH"))
            array_push(debuggee->arena, &variables,
                       (Variable){.name = variable.name, .value = variable.value});
    }
    array_push(debuggee->arena, &variables,
               (Variable){.name = S("PATH"), .value = path_variable(debuggee)});
    return variables;
}

static void write_environment(JsonWriter *json, const Debuggee *debuggee) {
    Arena *arena = debuggee->arena;
    Environment secrets = environment_new(arena, debuggee->host);
    if (!debuggee->launcher.len) secrets.added = debuggee->shown.secrets;
    Environment all = secrets;
    VariableList plain = plain_variables(debuggee);
    for (size_t i = 0; i < plain.count; i++) {
        Variable variable = plain.items[i];
        // The launcher sets these, and keeps what the debugger puts into NODE_OPTIONS.
        if (debuggee->launcher.len &&
            (references_are_in(variable.value) || str_is(variable.name, "NODE_OPTIONS")))
            continue;
        variable.value = environment_resolve(arena, &secrets, variable.value);
        environment_set(arena, &all, variable);
    }
    json_open_object(json, "env");
    for (size_t i = 0; i < all.added.count; i++)
        json_write_string(json, str_to_c(arena, all.added.items[i].name), all.added.items[i].value);
    json_close_object(json);
}

static void write_runtime(JsonWriter *json, const Debuggee *debuggee, const char *key,
                          StrList arguments) {
    Arena *arena = debuggee->arena;
    Str runtime = debuggee->command.argv.items[0];
    StrList words = {0};
    if (debuggee->launcher.len) {
        array_push(arena, &words, S(ENV_LAUNCHER_FLAG));
        array_append(arena, &words, debuggee->project->launch.env_steps);
        VariableList plain = plain_variables(debuggee);
        for (size_t i = 0; i < plain.count; i++)
            array_push(arena, &words,
                       str_format(arena, "%.*s=%.*s", STR_ARG(plain.items[i].name),
                                  STR_ARG(plain.items[i].value)));
        array_push(arena, &words, S("--"));
        array_push(arena, &words, runtime);
    }
    array_append(arena, &words, arguments);
    Command whole = {0};
    command_add(arena, &whole, debuggee->launcher.len ? debuggee->launcher : runtime);
    command_add_all(arena, &whole, words);
    command_wrap(arena, &whole, &debuggee->project->launch);
    json_write_string(json, key, whole.argv.items[0]);
    json_write_strings(json, "runtimeArgs",
                       (StrList){whole.argv.items + 1, whole.argv.count - 1, 0});
}

static StrList part_of(StrList list, size_t start, size_t end) {
    return (StrList){list.items + start, end - start, 0};
}

// The arguments of a runtime with tests built in, with `flag` after its subcommand.
static StrList with_flag(const Debuggee *debuggee, size_t end, Str flag) {
    Command both = {0};
    size_t split = debuggee->project->launch.runtime_args.count + 2;
    command_add_all(debuggee->arena, &both, part_of(debuggee->command.argv, 1, split));
    if (flag.len) command_add(debuggee->arena, &both, flag);
    command_add_all(debuggee->arena, &both, part_of(debuggee->command.argv, split, end));
    return both.argv;
}

static void write_node_arguments(JsonWriter *json, const Debuggee *debuggee) {
    const Launch *launch = &debuggee->project->launch;
    StrList argv = debuggee->command.argv;
    size_t entry = launch->entry.len ? launch->runtime_args.count + 1 : argv.count;
    write_runtime(json, debuggee, "runtimeExecutable", part_of(argv, 1, entry));
    if (entry < argv.count) json_write_string(json, "program", argv.items[entry++]);
    json_write_strings(json, "args", part_of(argv, entry, argv.count));
    json_write_boolean(json, "autoAttachChildProcesses", true);
}

static void write_source_options(JsonWriter *json) {
    json_write_raw(json, "skipFiles", S("[\"<node_internals>/**\"]"));
    json_write_raw(json, "resolveSourceMapLocations", S("[\"**\",\"!**/node_modules/**\"]"));
    // Frameworks compile in memory, so a search for compiled files would only take time.
    json_write_raw(json, "outFiles", S("[]"));
}

void debug_defaults_write(JsonWriter *json) {
    // A terminal would show the variables as it starts the command.
    json_write_string(json, "console", S("internalConsole"));
    json_write_string(json, "outputCapture", S("std"));
    write_source_options(json);
}

void debug_attach_write(JsonWriter *json, Str url, const char *type) {
    json_open_object(json, "attach");
    json_write_string(json, "name", S("Tests"));
    json_write_string(json, "type", str_from(type ? type : "node"));
    json_write_string(json, "request", S("attach"));
    json_write_string(json, type ? "url" : "websocketAddress", url);
    if (!type) {
        json_write_boolean(json, "autoAttachChildProcesses", false);
        write_source_options(json);
    }
    json_close_object(json);
}

Str own_path(Arena *out) {
    char path[4096];
    return uv_exepath(path, &(size_t){sizeof(path)}) == 0 ? str_copy(out, str_from(path))
                                                          : S("jtr");
}

static void write_for_js_debug(JsonWriter *json, const Debuggee *debuggee) {
    StrList argv = debuggee->command.argv;
    json_write_string(json, "type", S("node"));
    if (!debuggee->port) {
        write_node_arguments(json, debuggee);
    } else {
        Str flag = str_format(debuggee->arena, "--inspect-wait=127.0.0.1:%u", debuggee->port);
        write_runtime(json, debuggee, "runtimeExecutable", with_flag(debuggee, argv.count, flag));
        json_write_number(json, "attachSimplePort", debuggee->port);
    }
    // js-debug would put a flag of Node's before the arguments of jtr.
    if (debuggee->launcher.len) json_write_string(json, "experimentalNetworking", S("off"));
    debug_defaults_write(json);
}

// A runtime's own debugger wants a script as the program, and puts that after the arguments.
static void write_for_own_debugger(JsonWriter *json, const Debuggee *debuggee) {
    StrList argv = debuggee->command.argv;
    json_write_string(json, "type", str_from(debuggee->project->framework->runner->debugging.type));
    write_runtime(json, debuggee, "runtime", with_flag(debuggee, argv.count - 1, S("")));
    json_write_string(
        json, "program",
        path_resolve(debuggee->arena, debuggee->command.cwd, argv.items[argv.count - 1]));
}

static Str name_of(Arena *out, const Invocation *invocation) {
    const char *label = invocation->project->framework->label;
    if (invocation->files.count > 1)
        return str_format(out, "%s: %zu files", label, invocation->files.count);
    return str_format(out, "%s: %.*s", label,
                      STR_ARG(path_name(invocation->files.items[0]->file->path)));
}

Error debug_configuration_write(JsonWriter *json, Arena *scratch, const System *system,
                                const TerminalPlan *plan, size_t index, SecretsPlace secrets) {
    const Project *project = plan->invocations.items[index]->project;
    Debuggee debuggee = {
        .arena = scratch,
        .host = system->host,
        .project = project,
        .command = plan->commands.items[index],
        .shown = command_show(scratch, &plan->commands.items[index], shell_of_user(system->host))};
    const Debugging *debugging = &project->framework->runner->debugging;
    // A debugger prints the arguments, so a secret in one always needs the launcher.
    if ((secrets == SECRETS_AT_LAUNCH && debuggee.shown.secrets.count > 0) ||
        references_are_in(str_join(scratch, debuggee.command.argv, S(""))))
        debuggee.launcher = own_path(scratch);
    if (debugging->debugger == DEBUGGER_V8_PORT) debuggee.port = port_find_free();
    if (debugging->debugger == DEBUGGER_V8_PORT && !debuggee.port)
        return (Error){.code = ERROR_IO,
                       .message = S("127.0.0.1 has no free port for a debugger.")};
    json_open_object(json, NULL);
    json_write_string(json, "name", name_of(scratch, plan->invocations.items[index]));
    json_write_string(json, "request", S("launch"));
    (debugging->type ? write_for_own_debugger : write_for_js_debug)(json, &debuggee);
    json_write_string(json, "cwd", debuggee.command.cwd);
    write_environment(json, &debuggee);
    json_close_object(json);
    return (Error){0};
}
