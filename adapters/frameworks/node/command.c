#include "base/json.h"
#include "base/number.h"
#include "base/path.h"
#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/unmeasured.h"
#include "frameworks/node/borp.h"

#define CONFIG_FLAGS "--experimental-config-file --experimental-default-config-file"
#define REPORTER S("--test-reporter")
#define DESTINATION S("--test-reporter-destination")

// Before 22, a pattern is matched against each test's own name.
static Str title_separator(Version version) {
    return version_is_below(version, 22, 0) ? S("") : S(" ");
}

// From 21 on a file argument is a glob, in which a backslash escapes nothing.
static Str glob_for(Arena *out, Str path) {
    StrBuf glob = {.arena = out};
    for (size_t at = 0; at < path.len; at++) {
        char byte = path.ptr[at];
        bool opens_group = byte == '(' && at > 0 && strchr("+@!", path.ptr[at - 1]);
        if (byte == '[' || byte == '*' || byte == '?' || opens_group) {
            strbuf_format(&glob, "[%c]", byte);
        } else if (byte == '{' || byte == '\\') {
            strbuf_add_byte(&glob, '?'); // braces are expanded even inside brackets
        } else {
            strbuf_add_byte(&glob, byte);
        }
    }
    return strbuf_str(&glob);
}

static Str own_name_regex(Arena *out, NameFilter filter) {
    NameFilter own = {.pattern = filter.pattern};
    for (size_t i = 0; i < filter.tests.count; i++) {
        NamedTest test = filter.tests.items[i];
        size_t depth = test.test_depth ? test.test_depth : test.titles.count;
        array_push(out, &own.tests,
                   (NamedTest){.titles = {&test.titles.items[depth - 1], 1, 1}, .test_depth = 1});
    }
    return name_filter_regex(out, own, S(""));
}

static void add_name_pattern(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    NameFilter filter = request->filter;
    bool has_subtest = false;
    for (size_t i = 0; i < filter.tests.count; i++) {
        NamedTest test = filter.tests.items[i];
        if (test.test_depth && test.test_depth < test.titles.count) has_subtest = true;
    }
    Str separator = title_separator(request->launch->version);
    Str regex =
        separator.len ? name_filter_regex(out, filter, separator) : own_name_regex(out, filter);
    if (regex.len == 0) return;
    // Node takes what is between two slashes for the pattern.
    if (filter.ignores_case || str_starts_with(regex, S("/"))) {
        regex = str_format(out, "/%.*s/%s", STR_ARG(regex), filter.ignores_case ? "i" : "");
    }
    command_add_option(out, &made->command, "--test-name-pattern", regex);
    runner_note_twins(out, request, made);
    if (has_subtest) {
        array_push(out, &made->notices,
                   S("The command runs all of the test around a picked subtest."));
    } else if (separator.len == 0 && filter.tests.count > 0) {
        array_push(out, &made->notices,
                   S("This Node selects by a test's own title, in whichever suite it is."));
    }
}

// Moves `*at` past `flag=value` or `flag value`, if that is what stands there.
static bool take_option(Arena *out, StrList arguments, size_t *at, Str flag, StrList *values) {
    bool is_split = str_eq(arguments.items[*at], flag) && *at + 1 < arguments.count;
    StrList option = {&arguments.items[*at], is_split ? 2 : 1, 0};
    Str value = arguments_value(option, flag);
    if (!value.ptr) return false;
    array_push(out, values, value);
    *at += option.count - 1;
    return true;
}

static StrList without_valued(Arena *out, StrList arguments, const char *flags) {
    StrList rest = {0};
    for (size_t at = 0; at < arguments.count; at++) {
        if (!arguments_have((StrList){&arguments.items[at], 1, 1}, flags))
            array_push(out, &rest, arguments.items[at]);
        else if (!str_contains(arguments.items[at], S("=")))
            at++;
    }
    return rest;
}

static bool may_measure_by_itself(Arena *out, const RunnerRequest *request) {
    const char *flags = "--experimental-test-coverage " CONFIG_FLAGS;
    return arguments_have(runner_arguments(out, request), flags) ||
           arguments_have(request->launch->runtime_args, flags);
}

// A lone reporter needs no destination, but beside jtr's it does.
static void silence_inherited_reporter(Arena *out, const RunnerRequest *request, Command *command) {
    Str options = command_variable(out, command, request->host, S("NODE_OPTIONS"));
    if (!str_contains(options, REPORTER) || str_contains(options, DESTINATION)) return;
    command_add_option(out, command, DESTINATION.ptr,
                       path_child(out, request->reporting->folder, S("unread")));
}

// The terminal is jtr's. A reporter of the project's own runs all the same, as it may write a file
// or fail the run. Returns nothing for one that is left out.
static Str destination_for(Arena *out, const RunnerRequest *request, Str reporter, Str wanted) {
    static const char *const built_in[] = {"spec", "tap", "dot", "junit", "lcov", NULL};
    // Without Node's own coverage, it would empty the project's report.
    bool lacks_data = str_is(reporter, "lcov") && !may_measure_by_itself(out, request);
    if (request->collect_only || lacks_data) return S("");
    if (wanted.len && !str_is(wanted, "stdout") && !str_is(wanted, "stderr")) return wanted;
    return str_is_any(reporter, built_in)
               ? S("")
               : path_child(out, request->reporting->folder, S("unread"));
}

static void add_with_reporters(Arena *out, const RunnerRequest *request, Command *command) {
    // A shard is the search's to take.
    const char *unwanted =
        request->collect_only ? "--test-shard --test-global-setup" : "--test-shard";
    StrList arguments = runner_arguments(out, request);
    if (request->searches || request->collect_only)
        arguments = without_valued(out, arguments, unwanted);
    StrList reporters = {0};
    StrList destinations = {0};
    // Before the project's preloads, so that what they read is recorded.
    command_add_option(out, command, "--require",
                       runner_reporter(out, request, "node/preload.cjs"));
    silence_inherited_reporter(out, request, command);
    for (size_t at = 0; at < arguments.count; at++) {
        if (take_option(out, arguments, &at, REPORTER, &reporters)) continue;
        if (take_option(out, arguments, &at, DESTINATION, &destinations)) continue;
        command_add(out, command, arguments.items[at]);
    }
    for (size_t i = 0; i < reporters.count; i++) {
        Str destination = destination_for(out, request, reporters.items[i],
                                          i < destinations.count ? destinations.items[i] : S(""));
        if (!destination.len) continue;
        command_add_option(out, command, REPORTER.ptr, reporters.items[i]);
        command_add_option(out, command, DESTINATION.ptr, destination);
    }
    command_add_option(out, command, REPORTER.ptr,
                       runner_reporter_url(out, request, "node/reporter.mjs"));
    command_add_option(out, command, DESTINATION.ptr, S("stdout"));
}

static void add_concurrency(Arena *out, const RunnerRequest *request, Command *command,
                            const char *flag) {
    if (!request->workers || version_is_below(request->launch->version, 20, 10)) return;
    double own = number_from_text(arguments_value(command->argv, str_from(flag)));
    if (own >= 1 && own <= request->workers) return;
    command_add(out, command, str_format(out, "%s=%u", flag, request->workers));
}

// A script that starts with c8 or nyc has its settings there, and its totals are that tool's.
static void add_coverage(Arena *out, const RunnerRequest *request, Command *command) {
    if (request->reporting && measuring_uses(request->launch, "nyc")) {
        coverage_wrap_in_host(out, request, command, "node/nyc.cjs");
    } else if (request->reporting) {
        Str profiles = path_child(out, request->reporting->folder, S("profiles"));
        array_push(out, &command->env,
                   (Variable){.name = S("NODE_V8_COVERAGE"), .value = profiles});
    } else if (request->launch->coverage.tool_entry.len) {
        coverage_wrap_in_tool(out, request->launch, command);
    } else {
        command_add(out, command, S("--experimental-test-coverage"));
    }
}

// Part of the tests cannot meet the thresholds of a config.
static void lift_thresholds(Arena *out, const RunnerRequest *request, Command *command) {
    if (request->is_whole || !arguments_have(command->argv, CONFIG_FLAGS)) return;
    command_add(out, command, S("--test-coverage-lines=0"));
    command_add(out, command, S("--test-coverage-branches=0"));
    command_add(out, command, S("--test-coverage-functions=0"));
}

static void add_update(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    if (!request->update_snapshots) return;
    if (version_is_below(request->launch->version, 22, 3))
        array_push(out, &made->notices,
                   S("This Node has no snapshots to update: they came with 22.3."));
    else
        command_add(out, &made->command, S("--test-update-snapshots"));
}

// Hands the command to reporters/node/search.cjs, which adds the files.
static void start_through_search(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_write_strings(&json, "argv", command->argv);
    json_write_strings(&json, "patterns", request->launch->arguments);
    json_write_string(&json, "shard",
                      arguments_value(runner_arguments(out, request), S("--test-shard")));
    json_close_object(&json);
    Str path = path_child(out, request->reporting->folder, S("command.json"));
    array_push(out, &made->files, (GeneratedFile){path, strbuf_str(&text)});
    StrList argv = command->argv;
    command->argv = (StrList){0};
    command_add(out, command, coverage_runtime(request->launch, S("node")));
    for (size_t i = 0; i < argv.count; i++) { // these decide whether Node looks for TypeScript
        if (str_starts_with(argv.items[i], S("--")) && str_ends_with(argv.items[i], S("-types")))
            command_add(out, command, argv.items[i]);
    }
    command_add(out, command, runner_reporter(out, request, "node/search.cjs"));
    command_add(out, command, path);
}

static RunnerCommand node_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    command_add(out, command, S("--test"));
    if (request->reporting && may_measure_by_itself(out, request)) {
        RunnerRequest unmeasured = unmeasured_reporters(out, request, "node", &made);
        add_with_reporters(out, &unmeasured, command);
        lift_thresholds(out, request, command);
    } else if (request->reporting) {
        add_with_reporters(out, request, command);
    } else {
        command_add_all(out, command, runner_arguments(out, request));
        add_name_pattern(out, request, &made);
    }
    add_concurrency(out, request, command, "--test-concurrency");
    if (request->coverage) add_coverage(out, request, command);
    add_update(out, request, &made);
    coverage_keep_preloads(out, request, command);
    if (request->reporting && request->searches) {
        start_through_search(out, request, &made);
        return made;
    }
    // Last, because Node takes all that follows the first file for more files.
    bool takes_globs = !version_is_below(request->launch->version, 21, 0);
    for (size_t i = 0; i < request->files.count; i++) {
        Str file = command_file_argument(out, command, request->files.items[i]);
        command_add(out, command, takes_globs ? glob_for(out, file) : file);
    }
    return made;
}

// In a run, borp gets the script's own files, and reporters/node/borp.cjs chooses among them.
static RunnerCommand command_with_borp(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    RunnerCommand made = {0};
    Command *flags = &made.command;
    flags->argv = runner_arguments(out, request);
    if (request->collect_only) flags->argv = without_valued(out, flags->argv, "--reporter");
    if (!request->reporting) add_name_pattern(out, request, &made);
    if (!request->reporting && request->coverage) command_add(out, flags, S("--coverage"));
    if (request->debug.is_on) command_add(out, flags, S("--no-timeout"));
    add_concurrency(out, request, flags, "--concurrency");
    add_update(out, request, &made);
    Str starter = request->reporting ? runner_reporter(out, request, "node/borp.cjs") : S("");
    made.command = borp_command(out, launch, flags->argv, starter);
    Command *command = &made.command;
    if (request->reporting && request->coverage) add_coverage(out, request, command);
    coverage_keep_preloads(out, request, command);
    if (request->reporting) command_add_all(out, command, launch->arguments);
    for (size_t i = 0; !request->reporting && i < request->files.count; i++)
        command_add(out, command, command_file_argument(out, command, request->files.items[i]));
    return made;
}

// The script's flags that choose among files apply only to a search.
static RunnerCommand make_command(Arena *out, const RunnerRequest *asked) {
    Launch launch = *asked->launch;
    if (!asked->searches)
        launch.args = arguments_without(out, launch.args, "--test-shard --test-rerun-failures");
    RunnerRequest amended = *asked;
    amended.launch = &launch;
    const RunnerRequest *request = &amended;
    RunnerCommand made =
        borp_starts(request->launch) ? command_with_borp(out, request) : node_command(out, request);
    // With this variable, set for every file that node:test runs, `node --test` does nothing.
    if (request->reporting)
        array_push(out, &made.command.env, (Variable){.name = S("NODE_TEST_CONTEXT")});
    return made;
}

const Runner node_runner = {
    .command = make_command,
    .tested_version = {24, 16, 0},
    .records_inputs = true,
    .update_flags = "--test-update-snapshots",
    .options_variable = "NODE_OPTIONS",
    .filter_flags = "--test-name-pattern --test-skip-pattern --test-only --only",
    .finding = FINDS_AND_ASKS,
    .title_separator = title_separator,
    .selects_tests = true,
    .can_stand_by = true,
    .measuring = {.is_supported = true,
                  .tools = (const char *const[]){"c8", "nyc", NULL},
                  .serial_tool = "nyc",
                  .narrowing_flags = "--test-name-pattern --test-skip-pattern --test-only"},
    .debugging = {.replaces =
                      (const char *const[]){"--test-timeout=", "--test-concurrency=", NULL}},
};
