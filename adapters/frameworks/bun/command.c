#include "base/json.h"
#include "base/path.h"
#include "framework/runner.h"
#include "framework/updating.h"
#include "frameworks/common/unmeasured.h"

enum { TESTED_MAJOR = 1 };

#define FILTER_FLAGS "--test-name-pattern --only"

extern const Runner bun_runner;

static Str title_separator(Version version) {
    (void)version;
    return S(" ");
}

static void add_name_pattern(Arena *out, const RunnerRequest *request, Command *command) {
    Str regex = name_filter_regex(out, request->filter, S(" "));
    if (regex.len && request->filter.ignores_case)
        regex = str_format(out, "(?i:%.*s)", STR_ARG(regex));
    command_add_option(out, command, "--test-name-pattern", regex);
}

// Any other argument is a substring of paths.
static Str path_argument(Arena *out, const Command *command, Str path) {
    Str file = command_file_argument(out, command, path);
    return path_is_absolute(file) ? file : str_concat(out, S("./"), file);
}

static void add_reporting(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    command_add(out, command, S("--inspect-wait=jtr")); // the host puts in its address
    // Any bunfig.toml can turn coverage on, and no flag turns it off.
    RunnerRequest unmeasured = unmeasured_reporters(out, request, "bun", made);
    command_add_option(out, command, "--preload",
                       runner_reporter(out, &unmeasured, "bun/preload.cjs"));
    // Without this, a name that only a run could rule out would fail the run.
    command_add(out, command, S("--pass-with-no-tests"));
}

// The command with only those flags that have a say in the search.
static StrList search_argv(Arena *out, const RunnerRequest *request, StrList argv) {
    Command search = command_from_launch(out, request->launch);
    command_add(out, &search, S("test"));
    command_add_option(out, &search, "--config", arguments_value(argv, S("--config")));
    StrList own = runner_arguments(out, request);
    for (size_t i = 0; i < own.count; i++) {
        StrList one = {&own.items[i], 1, 1};
        if (!arguments_have(one, "--path-ignore-patterns --pass-with-no-tests")) continue;
        command_add(out, &search, own.items[i]);
        if (str_is(own.items[i], "--path-ignore-patterns") && i + 1 < own.count)
            command_add(out, &search, own.items[++i]);
    }
    return search.argv;
}

// Whether its regex may match a test that was not picked.
static bool is_loose(NameFilter filter) {
    for (size_t i = 0; i < filter.tests.count; i++) {
        TitlePath titles = filter.tests.items[i].titles;
        for (size_t j = 0; j < titles.count; j++) {
            if (titles.items[j].pieces.count > 1) return true;
        }
    }
    return name_filter_has_twins(filter);
}

// Hands the command to reporters/bun/host.cjs.
static void start_through_host(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_write_string(&json, "cwd", command->cwd);
    json_write_strings(&json, "argv", command->argv);
    json_write_strings(&json, "searchArgv", search_argv(out, request, command->argv));
    json_write_strings(&json, "patterns", request->launch->arguments);
    json_write_boolean(&json, "isFilterLoose", is_loose(request->filter));
    json_write_boolean(&json, "isCollection", request->collect_only);
    json_write_boolean(&json, "isMeasured", request->coverage);
    json_write_boolean(&json, "isUpdate", runner_updates_snapshots(&bun_runner, request));
    json_write_number(&json, "testedMajor", TESTED_MAJOR);
    json_close_object(&json);
    Str path = path_child(out, request->reporting->folder, S("command.json"));
    array_push(out, &made->files, (GeneratedFile){path, strbuf_str(&text)});
    // These flags are meant for `bun test`, and some keep the host from starting.
    Str options = command_variable(out, command, request->host, S("BUN_OPTIONS"));
    array_push(out, &command->env,
               (Variable){.name = S("JTR_BUN_OPTIONS"), .value = options.len ? options : (Str){0}});
    array_push(out, &command->env, (Variable){.name = S("BUN_OPTIONS")});
    command->cwd = request->reporting->folder;
    command->argv = (StrList){0};
    command_add(out, command, request->launch->runtime);
    command_add(out, command, runner_reporter(out, request, "bun/host.cjs"));
}

// A test that jtr leaves out counts as failed to Bun, so the script's --bail would stop at it.
static StrList arguments_for_run(Arena *out, const RunnerRequest *request) {
    StrList arguments = arguments_without_update(out, &bun_runner, request->launch->args);
    if (!request->searches) arguments = arguments_without(out, arguments, "--shard --changed");
    if (request->is_narrowed) arguments = arguments_without(out, arguments, "--bail");
    Command all = {0};
    command_add_all(out, &all, arguments);
    command_add_all(out, &all, request->extra_args);
    return all.argv;
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    RunnerCommand made = {.command = command_from_launch(out, launch)};
    Command *command = &made.command;
    command_add(out, command, S("test"));
    if (launch->config.len &&
        !str_eq(launch->config, path_child(out, launch->cwd, S("bunfig.toml"))))
        command_add_option(out, command, "--config", path_argument(out, command, launch->config));
    if (request->reporting) add_reporting(out, request, &made);
    StrList arguments = arguments_for_run(out, request);
    if (request->collect_only) arguments = arguments_without(out, arguments, FILTER_FLAGS);
    for (size_t i = 0; i < arguments.count; i++) {
        // Dots would replace the report that the host reads.
        if (!request->reporting || !str_is(arguments.items[i], "--reporter=dots"))
            command_add(out, command, arguments.items[i]);
    }
    if (request->coverage) command_add(out, command, S("--coverage"));
    if (request->collect_only)
        command_add(out, command, S("--test-name-pattern=(?!)")); // no name fits it
    else
        add_name_pattern(out, request, command);
    if (request->update_snapshots) command_add(out, command, S("--update-snapshots"));
    for (size_t i = 0; !request->searches && i < request->files.count; i++)
        command_add(out, command, path_argument(out, command, request->files.items[i]));
    if (request->reporting)
        start_through_host(out, request, &made);
    else
        runner_note_twins(out, request, &made);
    return made;
}

const Runner bun_runner = {
    .command = make_command,
    .tested_version = {TESTED_MAJOR, 3, 11},
    .update_flags = "--update-snapshots|-u",
    .options_variable = "BUN_OPTIONS",
    .filter_flags = FILTER_FLAGS,
    .bail_flag = "--bail=",
    .finding = FINDS_AND_ASKS,
    .title_separator = title_separator,
    .hides_output = true,
    .measuring = {.is_supported = true,
                  .needs_process_per_file = true,
                  .narrowing_flags = "--test-name-pattern|-t|--grep --only"},
    .debugging = {.debugger = DEBUGGER_WEBKIT,
                  .type = "bun",
                  .advice = "Attach Bun's debugger to that URL, or open https://debug.bun.sh/#",
                  .flags = (const char *const[]){"--timeout=86400000", NULL},
                  .replaces = (const char *const[]){"--timeout=", NULL}},
};
