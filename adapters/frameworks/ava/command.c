#include "framework/lister.h"
#include "framework/updating.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"

extern const Runner ava_runner;

// AVA's classes are ES modules, which only such a preload can amend before they are used.
static void add_preload(Arena *out, Command *command, const Host *host, Str path) {
    command_extend_variable(out, command, host, S("NODE_OPTIONS"), runner_import_option(out, path));
}

// Where the package cannot be read, the launch has the entry of the newest version.
static Launch with_own_entry(Arena *out, const Launch *launch) {
    Launch amended = *launch;
    Str newest = S("entrypoints/cli.js");
    if (!str_ends_with(launch->entry, newest) || !version_is_below(launch->version, 8, 0))
        return amended;
    amended.entry = str_concat(out, str_slice(launch->entry, 0, launch->entry.len - newest.len),
                               version_is_below(launch->version, 4, 0) ? S("cli.js")
                                                                       : S("entrypoints/cli.mjs"));
    return amended;
}

// In `--match` a `*` stands for any text, and a `!` at the start negates.
static Str match_pattern(Arena *out, TitlePattern title) {
    StrBuf pattern = {.arena = out};
    Str text = str_join(out, title.pieces, S("*"));
    for (size_t i = 0; i < text.len; i++) {
        bool is_special = text.ptr[i] == '\\' || (i == 0 && text.ptr[i] == '!');
        strbuf_add_byte(&pattern, is_special ? '*' : text.ptr[i]);
    }
    return strbuf_str(&pattern);
}

static void add_selection(Arena *out, const RunnerRequest *request, Command *command) {
    for (size_t i = 0; i < request->files.count; i++)
        command_add(out, command, command_file_argument(out, command, request->files.items[i]));
    for (size_t i = 0; i < request->filter.tests.count; i++)
        command_add_option(out, command, "--match",
                           match_pattern(out, request->filter.tests.items[i].titles.items[0]));
    if (request->workers && !arguments_have(runner_arguments(out, request), "--concurrency|-c"))
        command_add(out, command, str_format(out, "--concurrency=%u", request->workers));
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    Launch started = with_own_entry(out, launch);
    RunnerCommand made = {.command = command_from_launch(out, &started)};
    Command *command = &made.command;
    if (request->searches) command_add_all(out, command, launch->arguments);
    if (request->reporting)
        add_preload(out, command, request->host, runner_reporter(out, request, "ava/preload.mjs"));
    else
        add_selection(out, request, command);
    if (!request->reporting && request->filter.pattern.len)
        array_push(out, &made.notices,
                   S("AVA's --match takes no regex, so the command runs whole files."));
    if (launch->config.len)
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, launch->config));
    if (runner_updates_snapshots(&ava_runner, request))
        command_add(out, command, S("--update-snapshots"));
    command_add_all(
        out, command,
        arguments_without_update(out, &ava_runner, flags_before_separator(out, request)));
    if (request->coverage) coverage_measure_from_outside(out, request, command);
    coverage_keep_preloads(out, request, command);
    return made;
}

const Runner ava_runner = {
    .command = make_command,
    .tested_version = {8, 6, 0},
    .update_flags = "--update-snapshots|-u",
    .update_takes_mode = true,
    .spares_filtered_since = {4, 0, 0},
    .filter_flags = "--match|-m",
    .bail_flag = "--fail-fast",
    .finding = FINDS_AND_ASKS,
    .runs_any_file = true,
    .selects_tests = true,
    .reads_file_list = true,
    .hides_output = true,
    .gains_from_compile_cache = true,
    .measuring = {MEASURED_FROM_OUTSIDE, .narrowing_flags = "--match|-m"},
    .debugging = {.flags = (const char *const[]){"--no-worker-threads", "--concurrency=1",
                                                 "--timeout=24h", NULL},
                  .replaces = (const char *const[]){"--concurrency=", "--timeout=", NULL}},
};

static Command make_list_command(Arena *out, const ListRequest *request) {
    Launch started = with_own_entry(out, request->launch);
    Command command = command_from_launch(out, &started);
    command_add_all(out, &command, request->arguments);
    list_add_flags(out, request, &command);
    add_preload(out, &command, request->host, list_reporter(out, request, "ava/preload.mjs"));
    return command;
}

const FileLister ava_lister = {.command = make_list_command};
