#include "config.h"
#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"
#include "frameworks/common/program.h"

static Str title_separator(Version version) {
    (void)version;
    return S(" ");
}

// The hook picks the requested files out of those that Mocha finds, and keeps the set-up files
// among them. It is also named as a spec, because Mocha gives up when it finds none.
static void add_hook(Arena *out, const RunnerRequest *request, Command *command) {
    Str hook = runner_reporter(out, request, "mocha/hook.cjs");
    const Launch *launch = request->launch;
    command_add_all(out, command, mocha_specs(launch, launch->arguments));
    command_add(out, command, hook);
    command_add_option(out, command, "--require", hook);
    Str preload = runner_require_option(out, runner_reporter(out, request, "mocha/preload.cjs"));
    command_extend_variable(out, command, request->host, S("NODE_OPTIONS"), preload);
    program_add_variable(out, command);
}

// Mocha adds a config's `spec` to its arguments; only a negated --ignore takes those files out.
static Str everything_but(Arena *out, StrList files) {
    StrBuf glob = {.arena = out};
    strbuf_add_c(&glob, files.count > 1 ? "!{" : "!");
    for (size_t i = 0; i < files.count; i++) {
        if (i > 0) strbuf_add_byte(&glob, ',');
        strbuf_add(&glob, flags_file_as_glob(out, files.items[i]));
    }
    if (files.count > 1) strbuf_add_byte(&glob, '}');
    return strbuf_str(&glob);
}

static void add_selection(Arena *out, const RunnerRequest *request, Command *command) {
    StrList files = {0};
    for (size_t i = 0; i < request->files.count; i++)
        array_push(out, &files, command_file_argument(out, command, request->files.items[i]));
    command_add_all(out, command, files);
    if (!request->launch->targets.count && !version_is_below(request->launch->version, 6, 0))
        command_add_option(out, command, "--ignore", everything_but(out, files));
    Str regex = name_filter_regex(out, request->filter, S(" "));
    if (request->filter.ignores_case || str_starts_with(regex, S("/")))
        regex =
            str_format(out, "/%.*s/%s", STR_ARG(regex), request->filter.ignores_case ? "i" : "");
    command_add_option(out, command, "--grep", regex);
    if (request->workers && !arguments_value(runner_arguments(out, request), S("--jobs")).ptr)
        command_add(out, command, str_format(out, "--jobs=%u", request->workers));
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    if (request->reporting) {
        add_hook(out, request, command);
    } else {
        add_selection(out, request, command);
        runner_note_twins(out, request, &made);
    }
    StrList others = runner_arguments(out, request);
    if (!request->reporting) others = arguments_without(out, others, "--spec");
    if (request->launch->config.len && !strlist_contains(others, S("--no-config"))) {
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, request->launch->config));
    }
    command_add_all(out, command, others);
    if (request->coverage) coverage_measure_from_outside(out, request, command);
    coverage_keep_preloads(out, request, command);
    if (request->update_snapshots)
        array_push(out, &made.notices, S("Mocha has no snapshots of its own, so -u does nothing."));
    return made;
}

const Runner mocha_runner = {
    .command = make_command,
    .tested_version = {12, 0, 3},
    .records_inputs = true,
    .filter_flags = "--grep --fgrep --invert",
    .bail_flag = "--bail",
    .finding = FINDS_AND_ASKS,
    .runs_any_file = true,
    .gains_from_compile_cache = true,
    .title_separator = title_separator,
    .selects_tests = true,
    .reads_file_list = true,
    .can_stand_by = true,
    .measuring = {MEASURED_FROM_OUTSIDE, .narrowing_flags = "--grep|-g --fgrep|-f --dry-run"},
    .debugging = {.flags = (const char *const[]){"--no-parallel", "--timeout=0", NULL},
                  .replaces = (const char *const[]){"--parallel", "-p",
                                                    "--timeout=", "--timeouts=", "-t=", NULL}},
};
