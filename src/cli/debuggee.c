#include "cli/debuggee.h"

#include "base/path.h"
#include "cli/command_run.h"
#include "cli/targets.h"
#include "os/platform.h"
#include "os/temporary.h"
#include "wire/debug_configuration.h"

#include <stdlib.h>

enum { KILL_PATIENCE_MS = 1500, BURST_MS = 100 };

typedef struct {
    EventSink sink;
    uint64_t waited_until_ms;
} Guard;

// Stopping a session kills the framework's processes first, and jtr a moment later. Their death
// must not replace a verdict, so each burst of errors is held back until jtr would be dead too.
static void guard_event(void *context, const Event *event) {
    Guard *guard = context;
    bool is_error = event->kind == EVENT_ERROR ||
                    (event->kind == EVENT_RESULT && event->status == STATUS_ERRORED);
    if (is_error && uv_hrtime() / 1000000 > guard->waited_until_ms + BURST_MS)
        uv_sleep(KILL_PATIENCE_MS);
    guard->sink.on_event(guard->sink.context, event);
    if (is_error) guard->waited_until_ms = uv_hrtime() / 1000000;
    if (event->kind == EVENT_END) free(guard);
}

static Run *start_guarded(RunGroup *group, uv_loop_t *loop, const Plan *plan, EventSink sink) {
    Guard *guard = heap_alloc(sizeof(Guard));
    *guard = (Guard){.sink = sink};
    return run_group_start(group, loop, plan, (EventSink){guard, guard_event});
}

const Executor debuggee_executor = {start_guarded, run_cancel};

static Str variable_of(const Cli *cli, Str name) {
    return cli->host->variable(cli->host, cli->arena, name);
}

// A terminal in which a session was started may keep the variable, so a command still counts.
bool debuggee_is_asked_for(const Cli *cli, StrList words) {
    return strlist_contains(words, S("--")) && str_starts_with(words.items[0], S("-")) &&
           variable_of(cli, S(DEBUGGEE_ORDER)).len > 0;
}

static void add_strings(Arena *out, StrList *strings, const Json *array) {
    for (size_t i = 0; array && i < array->count; i++)
        array_push(out, strings, json_string(&array->items[i]));
}

// Takes the words up to the next `--`, and that too.
static StrList take_part(Arena *out, StrList words, size_t *at) {
    StrList part = {0};
    for (; *at < words.count && !str_is(words.items[*at], "--"); ++*at)
        array_push(out, &part, words.items[*at]);
    ++*at;
    return part;
}

static void apply_attribute(const Cli *cli, DebugSession *session, Str value) {
    Str name = str_cut(&value, '=');
    if (str_is(name, "runtimeExecutable")) session->runtime = value;
    if (str_is(name, "program")) session->entry = value;
    if (str_is(name, "cwd")) session->cwd = path_resolve(cli->arena, cli->cwd, value);
    // NODE_OPTIONS add up, which the session's `node_options` see to.
    if (str_is(name, "env") && !str_is(value, "NODE_OPTIONS"))
        array_push(cli->arena, &session->env,
                   (Variable){.name = value, .value = variable_of(cli, value)});
}

// Builds, package managers and wrappers are not debugged, and a jtr that a test starts is no
// debuggee.
static const System *system_without_debugger(const Cli *cli, Str folder) {
    StrList environment = {0};
    for (size_t i = 0; i < cli->system->environment.count; i++) {
        Str rest = cli->system->environment.items[i];
        Str name = str_cut(&rest, '=');
        if (!platform_variable_is(name, S(DEBUGGER_ADDRESS)) &&
            !platform_variable_is(name, S(DEBUGGEE_ORDER)))
            array_push(cli->arena, &environment, cli->system->environment.items[i]);
    }
    return system_new(cli->arena, folder, environment);
}

ExitCode debuggee_run(Cli *cli, const CliCommand *commands, StrList words) {
    Arena *arena = cli->arena;
    const Json *order = json_parse(arena, variable_of(cli, S(DEBUGGEE_ORDER)), JSON_STRICT).root;
    Str folder = json_string(json_get(order, "folder"));
    StrList arguments = {0};
    array_push(arena, &arguments, S("run"));
    add_strings(arena, &arguments, json_get(order, "arguments"));
    array_push(arena, &arguments, S("--"));
    add_strings(arena, &arguments, json_get(order, "frameworkArguments"));

    DebugSession session = {.address = variable_of(cli, S(DEBUGGER_ADDRESS)),
                            .node_options = variable_of(cli, S("NODE_OPTIONS"))};
    add_strings(arena, &session.skipped_frameworks, json_get(order, "skippedFrameworks"));
    size_t at = 0;
    session.runtime_args = take_part(arena, words, &at);
    StrList attributes = take_part(arena, words, &at);
    for (size_t i = 0; i < attributes.count; i++)
        apply_attribute(cli, &session, attributes.items[i]);
    for (; at < words.count; at++) array_push(arena, &arguments, words.items[at]);

    OptionsResult parsed = options_parse(arena, commands, arguments);
    if (!path_is_absolute(folder))
        parsed.error =
            (Error){ERROR_USAGE, .message = S(DEBUGGEE_ORDER " is damaged. Start debugging anew.")};
    if (parsed.error.code) {
        cli_print_error(cli, parsed.error);
        return EXIT_CANNOT_RUN;
    }
    temporary_folders_sweep();
    *cli = cli_new(arena, system_without_debugger(cli, folder));
    RunRequest request = request_from_options(cli, &parsed.options);
    request.scopes.items[0].settings = json_string(json_get(order, "settings"));
    request.options.debug = (DebugMode){true, .session = &session};
    Str socket = json_string(json_get(order, "eventSocket"));
    Str folder_uri = json_string(json_get(order, "folderUri"));
    return run_request(cli, &parsed.options, &request,
                       socket.len ? event_relay_new(arena, socket, folder, folder_uri) : NULL);
}
