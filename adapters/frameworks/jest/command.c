#include "arguments.h"
#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"

#define NO_COVERAGE_FLAGS "--no-coverage --coverage --collectCoverage"

static Str title_separator(Version version) {
    (void)version;
    return S(" ");
}

// The preload takes the files and the workers from the request. NODE_OPTIONS carries it through
// wrappers that start Jest in a process of their own.
static void add_preload(Arena *out, const RunnerRequest *request, Command *command) {
    Str option = runner_require_option(out, runner_reporter(out, request, "jest/preload.cjs"));
    command_extend_variable(out, command, request->host, S("NODE_OPTIONS"), option);
}

// The files come first: Jest's list options swallow the arguments after them.
static void add_files(Arena *out, const RunnerRequest *request, Command *command) {
    command_add(out, command, S("--runTestsByPath"));
    for (size_t i = 0; i < request->files.count; i++) {
        command_add(out, command, command_file_argument(out, command, request->files.items[i]));
    }
}

static void add_selection(Arena *out, const RunnerRequest *request, Command *command) {
    command_add_option(out, command, "--testNamePattern",
                       name_filter_regex(out, request->filter, S(" ")));
    StrList others = runner_arguments(out, request);
    bool has_workers = strlist_contains(others, S("--runInBand")) ||
                       strlist_contains(others, S("-i")) ||
                       arguments_value(others, S("--maxWorkers")).ptr;
    if (request->workers && !has_workers) {
        command_add(out, command, str_format(out, "--maxWorkers=%u", request->workers));
    }
}

// A run of named files has the script's patterns too, which the preload overrides. It can then
// share a warm runner with a search.
static StrList script_arguments(Arena *out, const RunnerRequest *request, bool names_files) {
    const Launch *launch = request->launch;
    if (request->searches) return jest_search_arguments(out, launch, launch->arguments);
    StrList all = {0};
    if (!names_files) array_append(out, &all, launch->arguments);
    StrList flags = jest_flags_without_search(out, launch);
    array_append(out, &all, flags);
    return all;
}

extern const Runner jest_runner;

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    bool names_files = !request->reporting || (request->is_untested && !request->searches);
    StrList others = script_arguments(out, request, names_files);
    if (request->coverage) others = arguments_without(out, others, NO_COVERAGE_FLAGS);
    array_append(out, &others, request->extra_args);
    if (names_files) add_files(out, request, command);
    if (request->reporting) {
        add_preload(out, request, command);
    } else {
        add_selection(out, request, command);
        runner_note_twins(out, request, &made);
        if (request->coverage) command_add(out, command, S("--coverage"));
    }
    if (request->launch->config.len) {
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, request->launch->config));
    }
    command_add_all(out, command, flags_with_plain_update(out, &jest_runner, request, others));
    coverage_keep_preloads(out, request, command);
    return made;
}

const Runner jest_runner = {
    .command = make_command,
    .tested_version = {30, 5, 2},
    .records_inputs = true,
    .update_flags = "--updateSnapshot|-u",
    .update_takes_mode = true,
    .spares_filtered_since = {30, 5, 0},
    .filter_flags = "--testNamePattern|-t",
    .bail_flag = "--bail=",
    .finding = FINDS_AND_ASKS,
    .gains_from_compile_cache = true,
    .title_separator = title_separator,
    .selects_tests = true,
    .reads_file_list = true,
    .measuring = {.is_supported = true, .narrowing_flags = "--testNamePattern|-t"},
    .warm_script = "jest/warm.cjs",
    .warm_since = 29,
    .debugging = {.flags = (const char *const[]){"--runInBand", "--testTimeout=86400000",
                                                 "--coverage=false", NULL},
                  .replaces = (const char *const[]){"--runInBand", "-i", "--maxWorkers=", "-w=",
                                                    "--testTimeout=", NULL}},
};
