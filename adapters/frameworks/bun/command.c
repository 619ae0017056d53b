#include "frameworks/bun/command.h"

#include "base/json.h"
#include "base/path.h"
#include "framework/updating.h"
#include "frameworks/bun/report.h"
#include "frameworks/bun/settings.h"
#include "frameworks/common/frame.h"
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

static StrList option_words(Arena *out, const RunnerRequest *request) {
    Command command = command_from_launch(out, request->launch);
    StrList words = {0};
    for (Str text = command_variable(out, &command, request->host, S("BUN_OPTIONS")); text.len;)
        array_push(out, &words, str_cut(&text, ' '));
    return words;
}

StrList bun_own_flags(Arena *out, const RunnerRequest *request) {
    StrList flags = option_words(out, request);
    StrList arguments = runner_arguments(out, request);
    array_append(out, &flags, arguments);
    return flags;
}

// Takes out the flags that would hide verdicts, or send a report elsewhere than this run needs.
static StrList without_clashes(Arena *out, const RunnerRequest *request, StrList arguments) {
    StrList kept = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        Str value = arguments.items[i];
        Str name = str_cut(&value, '=');
        bool is_report = str_starts_with(name, S("--reporter"));
        bool is_coverage = str_starts_with(name, S("--coverage-"));
        bool takes_next = (is_report || is_coverage) && !value.len && i + 1 < arguments.count;
        if (takes_next) value = arguments.items[i + 1];
        if (str_is(name, "--dots") || str_is(name, "--only-failures") ||
            (is_report &&
             (request->collect_only || request->only_searches || str_is(value, "dots"))) ||
            (is_coverage && request->coverage))
            i += takes_next;
        else
            array_push(out, &kept, arguments.items[i]);
    }
    return kept;
}

static void add_reporting(Arena *out, const RunnerRequest *request, RunSettings settings,
                          RunnerCommand *made) {
    Command *command = &made->command;
    bool may_measure = request->coverage || settings.may_measure ||
                       arguments_have(bun_own_flags(out, request), "--coverage");
    RunnerRequest placed = may_measure ? unmeasured_reporters(out, request, "bun", made) : *request;
    command_add_option(out, command, "--preload", runner_reporter(out, &placed, "bun/preload.cjs"));
    for (size_t i = 0; !request->only_searches && i < settings.preloads.count; i++)
        command_add_option(out, command, "--preload", settings.preloads.items[i]);
    // Without this, a name that only a run could rule out would fail the run.
    if (!request->must_find_files || request->is_narrowed || request->collect_only)
        command_add(out, command, S("--pass-with-no-tests"));
    if (request->debug.is_on)
        command_add(out, command,
                    str_format(out, "--inspect-wait=127.0.0.1:%u", request->debug.port));
    if (request->coverage) {
        command_add(out, command, S("--coverage-reporter=lcov"));
        command_add_option(out, command, "--coverage-dir", request->reporting->folder);
    }
    StrList options = option_words(out, request);
    if (options.count)
        array_push(
            out, &command->env,
            (Variable){.name = S("BUN_OPTIONS"),
                       .value = str_join(out, without_clashes(out, request, options), S(" "))});
}

// Bun searches as the script has it. The preload empties the files that must not run, and parts of
// paths spare it most of those.
static void add_search(Arena *out, const RunnerRequest *request, Command *command) {
    const Launch *launch = request->launch;
    command_add_all(out, command, launch->arguments);
    if (launch->arguments.count > 0 || path_is_inside_any(launch->cwd, request->folders)) return;
    for (size_t i = 0; i < request->folders.count; i++) {
        Str folder = request->folders.items[i];
        Str part = str_concat(out, path_relative(out, launch->cwd, folder), S("/"));
        while (str_starts_with(part, S("-"))) part = str_skip(part, 1);
        if (path_is_inside(folder, launch->cwd) && part.len > 1) command_add(out, command, part);
    }
}

// Under a coding agent Bun prints only failures, unless AGENT says otherwise. The preload puts the
// variable back.
static void hide_agent(Arena *out, const RunnerRequest *request, Command *command,
                       JsonWriter *json) {
    static const char *const signs[] = {"AGENT", "AI_AGENT", "CLAUDECODE", "REPL_ID"};
    bool has_agent = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        has_agent |= command_variable(out, command, request->host, str_from(signs[i])).len > 0;
    if (!has_agent) return;
    Str own = command_variable(out, command, request->host, S("AGENT"));
    if (own.len)
        json_write_string(json, "agent", own);
    else
        json_write_raw(json, "agent", S("null"));
    array_push(out, &command->env, (Variable){.name = S("AGENT"), .value = S("0")});
}

static StrList odd_files(Arena *out, StrList files) {
    static const char *const ends[] = {".test", "_test", ".spec", "_spec", NULL};
    StrList odd = {0};
    for (size_t i = 0; i < files.count; i++) {
        Str path = files.items[i];
        if (!str_ends_with_any(str_slice(path, 0, str_find_last(path, '.')), ends))
            array_push(out, &odd, path);
    }
    return odd;
}

// reporters/bun/command.cjs describes the keys.
static void describe_command(Arena *out, const RunnerRequest *request, Str config,
                             RunnerCommand *made) {
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_write_string(&json, "folder", request->reporting->folder);
    json_write_string(&json, "mark", frame_mark(out, request->reporting));
    json_write_string(&json, "cwd", made->command.cwd);
    json_write_strings(&json, "argv", made->command.argv);
    json_write_string(&json, "config", config);
    StrList odd = odd_files(out, request->files);
    StrList odd_left_out = odd_files(out, request->left_out);
    array_append(out, &odd, odd_left_out);
    json_write_strings(&json, "oddFiles", odd);
    if (request->searches) {
        json_write_strings(&json, "folders",
                           request->only_searches ? (StrList){0} : request->folders);
        json_write_strings(&json, "leftOut", request->left_out);
    }
    hide_agent(out, request, &made->command, &json);
    json_write_boolean(&json, "namesTests", request->filter.tests.count > 0);
    json_write_boolean(&json, "isCollection", request->collect_only);
    json_write_boolean(&json, "isMeasured", request->coverage);
    json_write_boolean(&json, "isUpdate", runner_updates_snapshots(&bun_runner, request));
    json_write_number(&json, "testedMajor", TESTED_MAJOR);
    json_close_object(&json);
    Str path = path_child(out, request->reporting->folder, S("command.json"));
    array_push(out, &made->files, (GeneratedFile){path, strbuf_str(&text)});
}

// Hands the command to reporters/bun/host.cjs.
static void start_through_host(Arena *out, const RunnerRequest *request, Command *command) {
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

static StrList arguments_for_run(Arena *out, const RunnerRequest *request) {
    StrList arguments = arguments_without_update(out, &bun_runner, request->launch->args);
    if (!request->searches) arguments = arguments_without(out, arguments, "--shard --changed");
    if (request->only_searches)
        arguments = arguments_without(out, arguments, "--preload|-r|--require|--import");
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
    RunSettings settings =
        request->reporting ? run_settings(out, request, &made) : (RunSettings){0};
    StrList arguments = arguments_for_run(out, request);
    if (settings.copy.len) {
        arguments = arguments_without(out, arguments, "--config|-c");
        command_add_option(out, command, "--config", settings.copy);
    } else if (launch->config.len &&
               !str_eq(launch->config, path_child(out, launch->cwd, S("bunfig.toml")))) {
        command_add_option(out, command, "--config", path_argument(out, command, launch->config));
    }
    if (request->reporting) {
        add_reporting(out, request, settings, &made);
        arguments = without_clashes(out, request, arguments);
    }
    if (request->collect_only) arguments = arguments_without(out, arguments, FILTER_FLAGS);
    command_add_all(out, command, arguments);
    if (request->coverage) command_add(out, command, S("--coverage"));
    if (request->collect_only)
        command_add(out, command, S("--test-name-pattern=(?!)")); // no name fits it
    else
        add_name_pattern(out, request, command);
    if (request->update_snapshots) command_add(out, command, S("--update-snapshots"));
    for (size_t i = 0; !request->searches && i < request->files.count; i++)
        command_add(out, command, path_argument(out, command, request->files.items[i]));
    if (request->searches) add_search(out, request, command);
    if (!request->reporting) {
        runner_note_twins(out, request, &made);
        return made;
    }
    describe_command(out, request, settings.path, &made);
    if (request->coverage || runner_updates_snapshots(&bun_runner, request))
        start_through_host(out, request, command);
    return made;
}

const Runner bun_runner = {
    .command = make_command,
    .tested_version = {TESTED_MAJOR, 3, 11},
    .update_flags = "--update-snapshots|-u",
    .options_variable = "BUN_OPTIONS",
    .filter_flags = FILTER_FLAGS,
    .bail_flag = "--bail=",
    .finding = FINDS_AND_RUNS,
    .can_only_search = true,
    .title_separator = title_separator,
    .hides_output = true,
    .merges_output = true,
    .sets_up_before_search = true,
    .reader = &bun_report_reader,
    .measuring = {.is_supported = true,
                  .needs_process_per_file = true,
                  .narrowing_flags = BUN_NAME_FLAGS " --only"},
    .debugging = {.debugger = DEBUGGER_WEBKIT,
                  .type = "bun",
                  .advice = "Attach Bun's debugger to that URL, or open https://debug.bun.sh/#",
                  .flags = (const char *const[]){"--timeout=86400000", NULL},
                  .replaces = (const char *const[]){"--timeout=", NULL}},
};
