#include "cli/commands.h"
#include "cli/debuggee.h"
#include "cli/help.h"
#include "os/interrupt.h"
#include "os/platform.h"
#include "os/process_tree.h"
#include "os/temporary.h"
#include "project/env_launcher.h"
#include "run/interceptor.h"

static const CliCommand COMMANDS[] = {
    {"list",
     FLAG_JSON | FLAG_NO_CACHE | FLAG_COLLECT | FLAG_VERIFY | FLAG_RELATED | FLAG_EXCLUDE |
         FLAG_CHOOSING,
     command_list, help_list},
    {"run",
     FLAG_JSON | FLAG_RELATED | FLAG_CHANGED | FLAG_ID | FLAG_EXCLUDE | FLAG_CHOOSING |
         FLAG_NO_PREPARE | FLAG_NAME_PATTERN | FLAG_FAILED | FLAG_UPDATE_SNAPSHOTS | FLAG_JOBS |
         FLAG_DRY_RUN | FLAG_COVERAGE | FLAG_LCOV | FLAG_VERBOSE | FLAG_FRAMEWORK_ARGS |
         FLAG_SHARD | FLAG_TIMINGS | FLAG_SAVE_TIMINGS | FLAG_JUNIT | FLAG_CACHED |
         FLAG_CONFIG_ENV | FLAG_BAIL | FLAG_RETRIES | FLAG_FAIL_ON_FLAKY | FLAG_REPEAT |
         FLAG_TIMEOUT | FLAG_QUIET | FLAG_NO_QUIET,
     command_run, help_run},
    {"debug",
     FLAG_JSON | FLAG_ID | FLAG_EXCLUDE | FLAG_CHOOSING | FLAG_NO_PREPARE | FLAG_NAME_PATTERN |
         FLAG_FAILED | FLAG_PORT | FLAG_FRAMEWORK_ARGS,
     command_debug, help_debug},
    {"watch",
     FLAG_JSON | FLAG_ID | FLAG_EXCLUDE | FLAG_CHOOSING | FLAG_NO_PREPARE | FLAG_NAME_PATTERN |
         FLAG_JOBS | FLAG_VERBOSE | FLAG_BAIL | FLAG_TIMEOUT | FLAG_QUIET | FLAG_NO_QUIET |
         FLAG_ALL | FLAG_CHANGED | FLAG_COVERAGE | FLAG_LCOV | FLAG_FRAMEWORK_ARGS,
     command_watch, help_watch},
    {"report", FLAG_JSON | FLAG_ID | FLAG_COVERAGE | FLAG_QUIET | FLAG_NO_QUIET | FLAG_VERBOSE,
     command_report, help_report},
    {"diagnose",
     FLAG_JSON | FLAG_CHOOSING | FLAG_ID | FLAG_NAME_PATTERN | FLAG_NO_PREPARE | FLAG_REPEAT |
         FLAG_TIMEOUT | FLAG_QUIET | FLAG_FRAMEWORK_ARGS,
     command_diagnose, help_diagnose},
    {"explain", FLAG_JSON, command_explain, help_explain},
    {"serve", FLAG_STDIO, command_serve, help_serve},
    {"mcp", 0, command_mcp, help_mcp},
    {"completions", 0, command_completions, help_completions},
    {0},
};

static ExitCode print_help(Output *output, const char *text, ExitCode code) {
    help_add(&output->page, text);
    output_flush(output);
    return code;
}

static ExitCode refuse(Cli *cli, Error error) {
    cli_print_error(cli, error);
    return EXIT_CANNOT_RUN;
}

static ExitCode dispatch(Cli *cli, StrList arguments) {
    if (arguments.count > 0 && str_is(arguments.items[0], ENV_LAUNCHER_FLAG))
        return refuse(cli, env_launcher_run(cli->arena, cli->host, arguments));
    if (arguments.count > 0 && str_is(arguments.items[0], INTERCEPTOR_FLAG))
        return (ExitCode)interceptor_run(cli->arena, cli->system, arguments);
    if (platform_is_windows && arguments.count == 2 && str_is(arguments.items[0], INTERRUPTER_FLAG))
        return process_tree_interrupt_console(str_to_c(cli->arena, arguments.items[1]))
                   ? EXIT_OK
                   : EXIT_CANNOT_RUN;
    interrupt_ignore_broken_pipes();
    if (debuggee_is_asked_for(cli, arguments)) return debuggee_run(cli, COMMANDS, arguments);
    OptionsResult parsed = options_parse(cli->arena, COMMANDS, arguments);
    if (parsed.error.code) return refuse(cli, parsed.error);
    const Options *options = &parsed.options;
    const CliCommand *command = options->command;
    if (options_have(options, FLAG_HELP))
        return print_help(&cli->out, command ? command->help : help_overview, EXIT_OK);
    if (options_have(options, FLAG_VERSION)) return print_help(&cli->out, help_version, EXIT_OK);
    if (!command) return print_help(&cli->err, help_overview, EXIT_CANNOT_RUN);
    if (cli->cwd.len == 0)
        return refuse(cli, (Error){.message = S("the current folder no longer exists")});
    temporary_folders_sweep();
    return command->execute(cli, options);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Cli cli = cli_new(&arena, system_of_process(&arena));
    ExitCode code = dispatch(&cli, platform_arguments(&arena, argc, argv));
    if (cli.out.state == STREAM_FAILED)
        code = refuse(&cli, (Error){.message = S("cannot write to standard output")});
    arena_free(&arena);
    return (int)code;
}
