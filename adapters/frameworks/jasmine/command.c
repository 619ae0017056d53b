#include "framework/lister.h"
#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"
#include "frameworks/common/program.h"

#include <stdlib.h>

static Str title_separator(Version version) {
    (void)version;
    return S(" ");
}

static void add_selection(Arena *out, const RunnerRequest *request, Command *command) {
    StrList arguments = request->launch->arguments;
    for (size_t i = 0; i < arguments.count; i++) {
        if (str_contains(arguments.items[i], S("="))) command_add(out, command, arguments.items[i]);
    }
    for (size_t i = 0; i < request->files.count; i++) {
        Str file = command_file_argument(out, command, request->files.items[i]);
        command_add(out, command, flags_file_as_glob(out, file));
    }
    Str regex = name_filter_regex(out, request->filter, S(" "));
    if (request->filter.ignores_case) regex = str_format(out, "(?i:%.*s)", STR_ARG(regex));
    command_add_option(out, command, "--filter", regex);
}

// Workers gain nothing for one file, and a collection must not get to the global set-up.
static StrList with_workers(Arena *out, const RunnerRequest *request, StrList flags) {
    Str wanted = arguments_value(flags, S("--parallel"));
    bool is_serial = request->collect_only || request->workers == 1 ||
                     (request->files.count == 1 && !request->searches);
    unsigned long own = wanted.ptr ? strtoul(str_to_c(out, wanted), NULL, 10) : 0; // 0 for `auto`
    bool is_within_limit = !request->workers || (own && own <= request->workers);
    if (!wanted.ptr || (!is_serial && is_within_limit)) return flags;
    StrList amended = {0};
    if (!is_serial) array_push(out, &amended, str_format(out, "--parallel=%u", request->workers));
    array_append(out, &amended, arguments_without(out, flags, "--parallel"));
    return amended;
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    RunnerCommand made = {.command = command_from_launch(out, launch)};
    Command *command = &made.command;
    if (request->reporting) {
        // Injected code picks the requested files out of those that Jasmine finds.
        command_add_all(out, command, launch->arguments);
        Str preload = runner_reporter(out, request, "jasmine/preload.cjs");
        command_extend_variable(out, command, request->host, S("NODE_OPTIONS"),
                                runner_require_option(out, preload));
        program_add_variable(out, command);
    } else {
        add_selection(out, request, command);
        runner_note_twins(out, request, &made);
    }
    if (launch->config.len)
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, launch->config));
    command_add_all(out, command, with_workers(out, request, flags_before_separator(out, request)));
    if (request->coverage) coverage_measure_from_outside(out, request, command);
    coverage_keep_preloads(out, request, command);
    if (request->update_snapshots)
        array_push(out, &made.notices, S("Jasmine has no snapshots, so -u does nothing."));
    return made;
}

const Runner jasmine_runner = {
    .command = make_command,
    .tested_version = {7, 0, 0},
    .filter_flags = "--filter --filter-path",
    .bail_flag = "--fail-fast",
    .finding = FINDS_AND_ASKS,
    .runs_any_file = true,
    .gains_from_compile_cache = true,
    .title_separator = title_separator,
    .selects_tests = true,
    .reads_file_list = true,
    .measuring = {MEASURED_FROM_OUTSIDE, .narrowing_flags = "--filter --filter-path"},
    .debugging = {.replaces = (const char *const[]){"--parallel=", NULL}},
};

static Command make_list_command(Arena *out, const ListRequest *request) {
    Command command = list_command(out, request, NULL);
    command_add_all(out, &command, request->arguments);
    list_add_flags(out, request, &command);
    command_extend_variable(
        out, &command, request->host, S("NODE_OPTIONS"),
        runner_require_option(out, list_reporter(out, request, "jasmine/preload.cjs")));
    return command;
}

const FileLister jasmine_lister = {.command = make_list_command};
