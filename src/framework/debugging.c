#include "framework/debugging.h"

static Str name_of(Str argument) {
    return str_cut(&argument, '=');
}

// How many arguments, from this one on, make an option that is replaced.
static size_t replaced_length(const Debugging *debugging, Str argument) {
    for (const char *const *option = debugging->replaces; option && *option; option++) {
        Str name = name_of(str_from(*option));
        if (!str_eq(name, name_of(argument))) continue;
        return str_eq(name, argument) && str_ends_with(str_from(*option), S("=")) ? 2 : 1;
    }
    return 0;
}

static bool has_option(StrList arguments, Str flag) {
    for (size_t i = 0; i < arguments.count; i++) {
        if (str_eq(name_of(arguments.items[i]), name_of(flag))) return true;
    }
    return false;
}

static Variable node_options_of(const DebugSession *session, VariableList env) {
    Variable options = {.name = S("NODE_OPTIONS"), .value = session->node_options};
    for (size_t i = 0; i < env.count; i++) {
        if (str_eq(env.items[i].name, options.name)) options = env.items[i];
    }
    return options;
}

// The project's own NODE_OPTIONS would otherwise replace those that let the debugger in.
static void let_debugger_in(Arena *out, const DebugSession *session, VariableList *env) {
    Variable options = node_options_of(session, *env);
    if (!str_contains(options.value, session->node_options))
        options.value =
            str_format(out, "%.*s %.*s", STR_ARG(options.value), STR_ARG(session->node_options));
    array_push(out, env, options);
    array_push(out, env, (Variable){.name = S(DEBUGGER_ADDRESS), .value = session->address});
}

// Other runtimes read some of js-debug's NODE_OPTIONS too, and then do not name their inspector.
static void keep_debugger_out(Arena *out, const DebugSession *session, VariableList *env) {
    Variable options = node_options_of(session, *env);
    size_t at = str_find(options.value, session->node_options, 0);
    if (at == STR_NOT_FOUND) return;
    options.value = str_concat(out, str_slice(options.value, 0, at),
                               str_skip(options.value, at + session->node_options.len));
    array_push(out, env, options);
}

static void apply_session(Arena *out, const Debugging *debugging, const DebugSession *session,
                          Launch *launch) {
    const Launch own = *launch;
    if (session->runtime.len) launch->runtime = session->runtime;
    if (session->entry.len && own.entry.len) launch->entry = session->entry;
    if (session->cwd.len) launch->cwd = session->cwd;
    launch->env = (VariableList){0};
    array_append(out, &launch->env, own.env);
    array_append(out, &launch->env, session->env);
    if (debugging->debugger != DEBUGGER_NODE) {
        // Such a runtime takes its options after its subcommand.
        array_append(out, &launch->args, session->runtime_args);
        if (session->address.len) keep_debugger_out(out, session, &launch->env);
        return;
    }
    launch->runtime_args = (StrList){0};
    array_append(out, &launch->runtime_args, session->runtime_args);
    array_append(out, &launch->runtime_args, own.runtime_args);
    if (session->address.len) let_debugger_in(out, session, &launch->env);
}

const Launch *debugging_launch(Arena *out, const Debugging *debugging, const Launch *launch,
                               StrList user_arguments, const DebugSession *session) {
    Launch *amended = arena_new(out, Launch);
    *amended = *launch;
    amended->args = (StrList){0};
    for (const char *const *flag = debugging->flags; flag && *flag; flag++) {
        if (!has_option(user_arguments, str_from(*flag)))
            array_push(out, &amended->args, str_from(*flag));
    }
    for (size_t at = 0; at < launch->args.count;) {
        size_t length = replaced_length(debugging, launch->args.items[at]);
        if (length == 0) array_push(out, &amended->args, launch->args.items[at]);
        at += length ? length : 1;
    }
    if (session) apply_session(out, debugging, session, amended);
    return amended;
}

Str debugging_advice(Arena *out, const Debugging *debugging, Str url) {
    Str target = str_skip(url, S("ws://").len);
    Str address = str_slice(target, 0, str_find(target, S("/"), 0));
    Str how =
        debugging->advice
            ? str_concat(out, str_from(debugging->advice), target)
            : str_format(
                  out, "Attach your editor or chrome://inspect to %.*s, or run: node inspect %.*s",
                  STR_ARG(address), STR_ARG(address));
    // The space is for editors that drop line breaks from a message.
    return str_format(out, "Waiting for a debugger at %.*s \n%.*s", STR_ARG(url), STR_ARG(how));
}
