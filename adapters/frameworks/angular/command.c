#include "base/path.h"
#include "config.h"
#include "framework/lister.h"
#include "framework/updating.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"
#include "frameworks/vitest/version.h"

extern const Runner angular_runner, vitest_runner;

// Where the user's settings name the files, no target may have been read.
static const BuilderDetails *details_of(const Launch *launch) {
    static const BuilderDetails none = {0};
    return launch->details ? launch->details : &none;
}

static Command builder_command(Arena *out, const Launch *launch) {
    const BuilderDetails *details = details_of(launch);
    Command command = command_from_launch(out, launch);
    if (!launch->wrapper) command_add(out, &command, S("test"));
    if (details->target.len) command_add(out, &command, details->target);
    if (details->is_in_nx) {
        // Nx would replay an earlier run. The tasks that it puts first are steps of the launch.
        command_add(out, &command, S("--skip-nx-cache"));
        command_add(out, &command, S("--exclude-task-dependencies"));
    }
    command_add(out, &command, S("--watch=false"));
    return command;
}

// The builder takes a path with the signs of a glob for one, and Nx splits a list at its commas.
static Str include_of(Arena *out, const Launch *launch, Str path) {
    const BuilderDetails *details = details_of(launch);
    if (details->source_root.len)
        path = path_relative(out,
                             path_is_inside(path, details->source_root) ? details->workspace
                                                                        : details->source_root,
                             path);
    StrBuf glob = {.arena = out};
    for (size_t i = 0; i < path.len; i++)
        strbuf_add_byte(&glob, strchr("*[]{}()!,", path.ptr[i]) ? '?' : path.ptr[i]);
    return strbuf_str(&glob);
}

static Str title_separator(Version version) {
    return vitest_runner.title_separator(version);
}

static void add_name_filter(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    runner_note_twins(out, request, made);
    Str regex = name_filter_regex(out, request->filter, title_separator(request->launch->version));
    if (request->filter.ignores_case) regex = str_format(out, "(?i:%.*s)", STR_ARG(regex));
    command_add_option(out, &made->command, "--filter", regex);
}

// Nx's daemon would be ended with the run.
static void keep_daemon_out(Arena *out, const Launch *launch, Command *command) {
    if (details_of(launch)->is_in_nx)
        array_push(out, &command->env, (Variable){.name = S("NX_DAEMON"), .value = S("false")});
}

// The flag replaces the project's reporters, which jtr's own brings back. Returns the other flags.
static StrList add_reporter(Arena *out, const RunnerRequest *request, Command *command,
                            StrList flags) {
    StrList others = flags_pass_reporters(out, command, flags);
    Str configured = details_of(request->launch)->reporters;
    if (others.count == flags.count && configured.len) array_last(&command->env).value = configured;
    command_add_option(out, command, "--reporters",
                       runner_reporter(out, request, "angular/reporter.mjs"));
    Str option = runner_require_option(out, runner_reporter(out, request, "angular/preload.cjs"));
    command_extend_variable(out, command, request->host, S("NODE_OPTIONS"), option);
    keep_daemon_out(out, request->launch, command);
    return others;
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = builder_command(out, request->launch)};
    Command *command = &made.command;
    StrList flags = request->launch->args;
    if (request->reporting)
        flags = add_reporter(out, request, command, flags);
    else
        add_name_filter(out, request, &made);
    if (!request->searches && (!request->reporting || request->is_untested)) {
        flags = arguments_without(out, flags, "--include");
        for (size_t i = 0; i < request->files.count; i++)
            command_add_option(out, command, "--include",
                               include_of(out, request->launch, request->files.items[i]));
    }
    command_add_all(out, command, flags);
    command_add_all(out, command,
                    arguments_without_update(out, &angular_runner, request->extra_args));
    coverage_switch_dotted(out, request, command);
    // The reporter turns it on, once it has seen that the provider is installed.
    if ((request->coverage || request->collect_only || request->debug.is_on) && request->reporting)
        command_add(out, command, S("--coverage=false"));
    // The builder has no flag for an update, but Vitest reads this variable.
    if (runner_updates_snapshots(&angular_runner, request))
        array_push(out, &command->env, (Variable){.name = S("UPDATE_SNAPSHOT"), .value = S("all")});
    return made;
}

const Runner angular_runner = {
    .command = make_command,
    .tested_version = VITEST_TESTED_VERSION,
    .update_flags = "--update|-u",
    .spares_filtered_since = {3, 2, 0},
    .filter_flags = "--filter",
    .finding = FINDS_AS_PREDICTED,
    .title_separator = title_separator,
    .selects_tests = true,
    .reads_file_list = true,
    .hides_output = true,
    .measuring = {.is_supported = true, .narrowing_flags = "--filter"},
};

static Command make_list_command(Arena *out, const ListRequest *request) {
    Command command = builder_command(out, request->launch);
    command_add_all(out, &command, request->launch->args);
    command_add(out, &command, S("--list-tests"));
    Str preload = runner_require_option(out, list_reporter(out, request, "angular/list.cjs"));
    command_extend_variable(out, &command, request->host, S("NODE_OPTIONS"), preload);
    keep_daemon_out(out, request->launch, &command);
    return command;
}

const FileLister angular_lister = {.command = make_list_command};
