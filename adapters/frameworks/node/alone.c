#include "frameworks/node/alone.h"

#include "frameworks/node/events.h"

// These matter only to the process that loads the file. `--require` is not among them, because the
// main process loads it too, and projects use that for a global set-up.
static const char *const PLAIN_SWITCHES[] = {"--enable-source-maps",
                                             "--experimental-import-meta-resolve",
                                             "--experimental-sqlite",
                                             "--experimental-strip-types",
                                             "--experimental-test-module-mocks",
                                             "--experimental-test-snapshots",
                                             "--experimental-transform-types",
                                             "--experimental-vm-modules",
                                             "--expose-gc",
                                             "--no-deprecation",
                                             "--no-experimental-strip-types",
                                             "--no-warnings",
                                             "--trace-warnings",
                                             NULL};
static const char *const PLAIN_OPTIONS[] = {
    "--conditions",       "-C", "--disable-warning", "--import", "--max-old-space-size",
    "--test-concurrency", NULL};

static bool are_plain(StrList arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        Str value = arguments.items[i];
        if (value.len == 0 || str_is_any(value, PLAIN_SWITCHES)) continue;
        Str name = str_cut(&value, '=');
        if (!str_is_any(name, PLAIN_OPTIONS)) return false;
        if (name.len == arguments.items[i].len && ++i == arguments.count) return false;
    }
    return true;
}

static StrList inherited_arguments(Arena *out, const RunnerRequest *request,
                                   const Command *command) {
    StrList words = {0};
    for (Str rest = command_variable(out, command, request->host, S("NODE_OPTIONS")); rest.len;)
        array_push(out, &words, str_cut(&rest, ' '));
    return words;
}

bool node_may_run_alone(Arena *out, const RunnerRequest *request, const Command *command) {
    const Launch *launch = request->launch;
    if (!request->reporting || request->files.count != 1 || request->coverage ||
        request->debug.is_on || request->update_snapshots)
        return false;
    if (launch->is_wrapped || launch->entry.len || launch->entry_args.count ||
        version_is_below(launch->version, 20, 10))
        return false;
    return are_plain(launch->runtime_args) && are_plain(runner_arguments(out, request)) &&
           are_plain(inherited_arguments(out, request, command));
}

void node_run_alone(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    command_add_all(out, command, runner_arguments(out, request));
    command_add_option(out, command, "--require",
                       runner_reporter(out, request, "node/preload.cjs"));
    command_add(out, command, command_file_argument(out, command, request->files.items[0]));
    array_push(out, &command->env,
               (Variable){.name = S("NODE_TEST_CONTEXT"), .value = S("child-v8")});
    array_push(out, &command->env, (Variable){.name = S("NODE_TEST_WORKER_ID"), .value = S("1")});
    made->is_files_own_process = true;
    made->sieve = node_event_sieve(out);
}
