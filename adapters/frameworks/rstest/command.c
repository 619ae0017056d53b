#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"

#define SEARCH_FLAGS "--changed --shard --related --findRelatedTests --onlyFailures"
#define NAME_FLAGS "--testNamePattern|-t"

// Rstest joins titles with this one only if the pattern has a `>`, which it then does.
static Str title_separator(Version version) {
    (void)version;
    return S(" > ");
}

static void set_variable(Arena *out, Command *command, Str name, Str value) {
    array_push(out, &command->env, (Variable){.name = name, .value = value.len ? value : (Str){0}});
}

// A reporter flag would replace jtr's reporter.
static void add_other_arguments(Arena *out, StrList arguments, RunnerCommand *made) {
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        if (!str_starts_with(argument, S("--reporter"))) {
            command_add(out, &made->command, argument);
            continue;
        }
        if (!str_contains(argument, S("="))) i++;
        array_push(
            out, &made->notices,
            S("--reporter is left out: Rstest takes further reporters only from its config."));
    }
}

// Any of them would turn coverage on, also without a provider. The wrapper config applies them.
static StrList without_coverage(Arena *out, StrList arguments) {
    StrList rest = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        if (!str_starts_with(argument, S("--coverage.")))
            array_push(out, &rest, argument);
        else if (!str_contains(argument, S("=")) && i + 1 < arguments.count)
            i += !str_starts_with(arguments.items[i + 1], S("-"));
    }
    return rest;
}

static StrList script_flags(Arena *out, const RunnerRequest *request) {
    return arguments_without(out, request->launch->args, SEARCH_FLAGS);
}

// Nothing can come between Rstest's search and its run, so a preload asks `rstest list` first.
static void add_search(Arena *out, const RunnerRequest *request, Command *command) {
    StrList search = {0};
    array_append(out, &search, request->launch->arguments);
    if (request->launch->config.len)
        array_push(out, &search, str_concat(out, S("--config="), request->launch->config));
    StrList flags = runner_arguments(out, request);
    array_append(out, &search, flags);
    flags_pass_list(out, command, S("JTR_RSTEST_SEARCH"), search);
    Str option = runner_require_option(out, runner_reporter(out, request, "rstest/search.cjs"));
    command_extend_variable(out, command, request->host, S("NODE_OPTIONS"), option);
}

extern const Runner rstest_runner;

static void add_wrapper(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    StrList others = flags_pass_reporters(out, command, script_flags(out, request));
    array_append(out, &others, request->extra_args);
    others = flags_with_plain_update(out, &rstest_runner, request, others);
    // Rstest runs no hook of a file whose tests are all filtered out.
    if (request->collect_only) {
        others = arguments_without(out, others, NAME_FLAGS);
        array_push(out, &others, S("--testNamePattern=(?!)"));
    }
    command_add_option(out, command, "--config",
                       runner_reporter(out, request, "rstest/config.mjs"));
    command_add(out, command, S("--includeTaskLocation"));
    Str root = arguments_value(others, S("--root"));
    set_variable(out, command, S("JTR_RSTEST_ROOT"), root);
    set_variable(out, command, S("JTR_RSTEST_CONFIG"), request->launch->config);
    set_variable(out, command, S("JTR_RSTEST_ENTRY"), request->launch->entry);
    add_other_arguments(out, request->coverage ? without_coverage(out, others) : others, made);
}

static void add_selection(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    StrList others = script_flags(out, request);
    array_append(out, &others, request->extra_args);
    runner_note_twins(out, request, made);
    Str regex = name_filter_regex(out, request->filter, title_separator(request->launch->version));
    if (request->filter.ignores_case) regex = str_format(out, "(?i:%.*s)", STR_ARG(regex));
    command_add_option(out, command, "--testNamePattern", regex);
    if (request->workers && !arguments_value(others, S("--pool.maxWorkers")).ptr)
        command_add(out, command, str_format(out, "--pool.maxWorkers=%u", request->workers));
    if (request->launch->config.len) {
        Str config = request->launch->config;
        bool has_root = arguments_value(others, S("--root")).len > 0;
        command_add_option(out, command, "--config",
                           has_root ? config : command_file_argument(out, command, config));
    }
    command_add_all(out, command, flags_with_plain_update(out, &rstest_runner, request, others));
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    command_add(out, &made.command, S("run"));
    if (request->searches) add_search(out, request, &made.command);
    // Without the quotes a file is only a part of a path.
    for (size_t i = 0; !request->searches && i < request->files.count; i++) {
        command_add(out, &made.command,
                    str_format(out, "\"%.*s\"", STR_ARG(request->files.items[i])));
    }
    if (request->reporting) {
        add_wrapper(out, request, &made);
    } else {
        add_selection(out, request, &made);
    }
    coverage_switch_dotted(out, request, &made.command);
    if (request->collect_only) command_add(out, &made.command, S("--no-coverage"));
    return made;
}

const Runner rstest_runner = {
    .command = make_command,
    .tested_version = {0, 12, 6},
    .update_flags = "--update|-u",
    .update_takes_mode = true,
    .spares_filtered_since = {0, 12, 0},
    .filter_flags = NAME_FLAGS,
    .bail_flag = "--bail=",
    .finding = FINDS_AND_ASKS,
    .title_separator = title_separator,
    .selects_tests = true,
    .banner = "Rstest v",
    .measuring = {.is_supported = true, .narrowing_flags = NAME_FLAGS},
    .debugging = {.flags = (const char *const[]){"--testTimeout=0", "--hookTimeout=0",
                                                 "--no-coverage", NULL},
                  .replaces = (const char *const[]){"--testTimeout=", "--hookTimeout=",
                                                    "--pool.maxWorkers=", NULL}},
};
