#include "wire/debug_configuration.h"

#include "base/path.h"
#include "os/cache.h"
#include "os/port.h"
#include "os/process_tree.h"
#include "os/temporary.h"
#include "wire/shown_command.h"

typedef struct {
    Arena *arena;
    const System *system;
    const Project *project;
    DebuggerKind debugger;
    Command command;
    ShownCommand shown;
    Str secrets_file; // empty if they are inline, or there are none
    unsigned port;
} Debuggee;

static void write_variable(JsonWriter *json, Arena *scratch, Str name, Str value) {
    json_write_string(json, str_to_c(scratch, name), value);
}

static void write_secrets(JsonWriter *json, const Debuggee *debuggee) {
    for (size_t i = 0; i < debuggee->shown.secrets.count; i++) {
        Variable secret = debuggee->shown.secrets.items[i];
        if (!str_is(secret.name, "PATH"))
            write_variable(json, debuggee->arena, secret.name, secret.value);
    }
}

// Bun's debugger reads no env file, and Bun's own flag for one would turn off its `.env`.
static Str secrets_as_script(const Debuggee *debuggee) {
    StrBuf text = {.arena = debuggee->arena};
    JsonWriter json = {.out = &text};
    strbuf_add_c(&text, "Object.assign(process.env, ");
    json_open_object(&json, NULL);
    write_secrets(&json, debuggee);
    json_close_object(&json);
    strbuf_add_c(&text, ");\n");
    return strbuf_str(&text);
}

// js-debug reads it with dotenv, which has no escape for a quote.
static Str secrets_as_env_file(const Debuggee *debuggee) {
    StrBuf text = {.arena = debuggee->arena};
    for (size_t i = 0; i < debuggee->shown.secrets.count; i++) {
        Variable secret = debuggee->shown.secrets.items[i];
        const char *quote = "'`\"";
        while (quote[1] && str_contains(secret.value, (Str){quote, 1})) quote++;
        strbuf_format(&text, "%.*s=%c%.*s%c\n", STR_ARG(secret.name), *quote, STR_ARG(secret.value),
                      *quote);
    }
    return strbuf_str(&text);
}

// One file for each project, so that old values do not pile up.
static bool store_secrets(Debuggee *debuggee) {
    Arena *arena = debuggee->arena;
    const Launch *launch = &debuggee->project->launch;
    bool is_script = debuggee->debugger == DEBUGGER_BUN;
    Str cache = debuggee->system->cache_folder;
    Str key = str_format(arena, "%s\n%.*s\n%.*s\n%.*s", debuggee->project->framework->name,
                         STR_ARG(launch->cwd), STR_ARG(launch->config),
                         STR_ARG(str_join(arena, secret_names(arena, &debuggee->shown), S(" "))));
    debuggee->secrets_file =
        str_format(arena, "%.*s/debug/%016llx.%s", STR_ARG(cache),
                   (unsigned long long)str_hash(key), is_script ? "cjs" : "env");
    Str text = is_script ? secrets_as_script(debuggee) : secrets_as_env_file(debuggee);
    return cache.len && cache_write(debuggee->secrets_file, text) &&
           folder_is_private(arena, path_parent(debuggee->secrets_file));
}

static void write_environment(JsonWriter *json, const Debuggee *debuggee) {
    Arena *arena = debuggee->arena;
    json_open_object(json, "env");
    for (size_t i = 0; i < debuggee->shown.command.variables.count; i++) {
        ShellVariable variable = debuggee->shown.command.variables.items[i];
        if (!str_is(variable.name, "PATH"))
            write_variable(json, arena, variable.name, variable.value);
    }
    if (!debuggee->secrets_file.len) write_secrets(json, debuggee);
    Str separator = {&process_path_separator, 1};
    Str folders = str_join(arena, debuggee->command.path_folders, separator);
    Str path = command_variable(arena, &debuggee->command, debuggee->system->host, S("PATH"));
    if (folders.len && path.len) folders = str_concat(arena, folders, separator);
    json_write_string(json, "PATH", str_concat(arena, folders, path));
    json_close_object(json);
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
    json_write_strings(json, "runtimeArgs", part_of(argv, 1, entry));
    if (entry < argv.count) json_write_string(json, "program", argv.items[entry++]);
    json_write_strings(json, "args", part_of(argv, entry, argv.count));
    json_write_boolean(json, "autoAttachChildProcesses", true);
}

static void write_for_js_debug(JsonWriter *json, const Debuggee *debuggee) {
    StrList argv = debuggee->command.argv;
    json_write_string(json, "type", S("node"));
    json_write_string(json, "runtimeExecutable", argv.items[0]);
    if (debuggee->debugger == DEBUGGER_NODE) {
        write_node_arguments(json, debuggee);
    } else {
        Str flag = str_format(debuggee->arena, "--inspect-wait=127.0.0.1:%u", debuggee->port);
        json_write_strings(json, "runtimeArgs", with_flag(debuggee, argv.count, flag));
        json_write_number(json, "attachSimplePort", debuggee->port);
    }
    if (debuggee->secrets_file.len) json_write_string(json, "envFile", debuggee->secrets_file);
    // A terminal would show the variables as it starts the command.
    json_write_string(json, "console", S("internalConsole"));
    json_write_string(json, "outputCapture", S("std"));
    json_write_raw(json, "skipFiles", S("[\"<node_internals>/**\"]"));
    json_write_raw(json, "resolveSourceMapLocations", S("[\"**\",\"!**/node_modules/**\"]"));
    // Frameworks compile in memory, so a search for compiled files would only take time.
    json_write_raw(json, "outFiles", S("[]"));
}

// Its debugger wants a script as the program, and puts that after the runtime's arguments.
static void write_for_bun(JsonWriter *json, const Debuggee *debuggee) {
    StrList argv = debuggee->command.argv;
    Str flag = debuggee->secrets_file;
    if (flag.len) flag = str_concat(debuggee->arena, S("--preload="), flag);
    json_write_string(json, "type", str_from(debuggee->project->framework->runner->debugging.type));
    json_write_string(json, "runtime", argv.items[0]);
    json_write_strings(json, "runtimeArgs", with_flag(debuggee, argv.count - 1, flag));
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
        .system = system,
        .project = project,
        .debugger = project->framework->runner->debugging.debugger,
        .command = plan->commands.items[index],
        .shown = command_show(scratch, &plan->commands.items[index], shell_of_user(system->host))};
    if (secrets == SECRETS_IN_FILE && debuggee.shown.secrets.count > 0 && !store_secrets(&debuggee))
        return (Error){.code = ERROR_IO,
                       .message = S("cannot keep the values of env files in the cache folder. Set "
                                    "JTR_CACHE_DIR to a folder that only you can write to.")};
    if (debuggee.debugger == DEBUGGER_V8_PORT) debuggee.port = port_find_free();
    if (debuggee.debugger == DEBUGGER_V8_PORT && !debuggee.port)
        return (Error){.code = ERROR_IO,
                       .message = S("127.0.0.1 has no free port for a debugger.")};
    json_open_object(json, NULL);
    json_write_string(json, "name", name_of(scratch, plan->invocations.items[index]));
    json_write_string(json, "request", S("launch"));
    (debuggee.debugger == DEBUGGER_BUN ? write_for_bun : write_for_js_debug)(json, &debuggee);
    json_write_string(json, "cwd", debuggee.command.cwd);
    write_environment(json, &debuggee);
    json_close_object(json);
    return (Error){0};
}
