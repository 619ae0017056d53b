#include "base/json.h"
#include "base/percent.h"
#include "framework/runner.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/flags.h"
#include "version.h"

#define SEARCH_FLAGS "--changed --lastFailed --sinceLastRun --shard"

extern const Runner vitest_runner;

static Str title_separator(Version version) {
    return version_is_below(version, 5, 0) ? S(" ") : S(" > ");
}

// Lines tell twins apart, but only if every picked test has one. Such a request has one file.
static bool selects_by_line(NameFilter filter) {
    for (size_t i = 0; i < filter.tests.count; i++) {
        if (filter.tests.items[i].arguments_line == 0) return false;
    }
    return name_filter_has_twins(filter);
}

// Before version 2 a full name begins with the empty title of the file's own suite.
static NameFilter below_empty_title(Arena *out, NameFilter filter) {
    NameFilter longer = {.pattern = filter.pattern, .ignores_case = filter.ignores_case};
    for (size_t i = 0; i < filter.tests.count; i++) {
        NamedTest test = filter.tests.items[i];
        test.titles = (TitlePath){0};
        array_push(out, &test.titles, (TitlePattern){0});
        array_append(out, &test.titles, filter.tests.items[i].titles);
        test.test_depth += test.test_depth > 0;
        array_push(out, &longer.tests, test);
    }
    return longer;
}

static void add_selection(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    Command *command = &made->command;
    NameFilter filter = request->filter;
    Version version = request->launch->version;
    if (version_is_below(version, 2, 0)) filter = below_empty_title(out, filter);
    bool by_line = !version_is_below(version, 3, 0) && selects_by_line(filter);
    for (size_t i = 0; i < request->files.count; i++) {
        Str file = command_file_argument(out, command, request->files.items[i]);
        if (!by_line) command_add(out, command, file);
        for (size_t j = 0; by_line && j < filter.tests.count; j++) {
            command_add(
                out, command,
                str_format(out, "%.*s:%u", STR_ARG(file), filter.tests.items[j].arguments_line));
        }
    }
    if (!by_line) runner_note_twins(out, request, made);
    Str regex = name_filter_regex(out, filter, title_separator(version));
    if (filter.ignores_case) regex = str_format(out, "(?i:%.*s)", STR_ARG(regex));
    command_add_option(out, command, "--testNamePattern", regex);
    if (request->workers &&
        !arguments_value(runner_arguments(out, request), S("--maxWorkers")).ptr) {
        command_add(out, command, str_format(out, "--maxWorkers=%u", request->workers));
    }
}

// Vitest gives a reporter's path to Vite, which may refuse a file outside the project or let a
// plugin change it. A `data:` URL goes straight to Node.
static Str reporter_url(Arena *out, const RunnerRequest *request) {
    StrBuf source = {.arena = out};
    strbuf_add(&source, S("export { default } from "));
    json_add_string(&source, runner_reporter_url(out, request, "vitest/reporter.mjs"));
    StrBuf url = {.arena = out};
    strbuf_add(&url, S("data:text/javascript,"));
    percent_encode(&url, strbuf_str(&source), "-");
    return strbuf_str(&url);
}

// The reporter takes the files and the workers from the request, and guards the cache on disk.
// A run of named files has the script's filters too, which the reporter overrides. It can then
// share a warm runner with a search.
static void add_reporter(Arena *out, const RunnerRequest *request, Command *command) {
    bool may_be_warm = !request->is_untested &&
                       !version_is_below(request->launch->version, vitest_runner.warm_since, 0);
    if (request->searches || may_be_warm) command_add_all(out, command, request->launch->arguments);
    if (request->is_untested) {
        for (size_t i = 0; !request->searches && i < request->files.count; i++)
            command_add(out, command, command_file_argument(out, command, request->files.items[i]));
        array_push(out, &command->env,
                   (Variable){.name = S("VITEST_FS_MODULE_CACHE"), .value = S("false")});
    }
    command_add_option(out, command, "--reporter", reporter_url(out, request));
    // The preload records what the config uses. What a wrapper uses could not be followed.
    if (request->launch->is_wrapped) return;
    Str option = runner_require_option(out, runner_reporter(out, request, "vitest/preload.cjs"));
    command_extend_variable(out, command, request->host, S("NODE_OPTIONS"), option);
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    command_add(out, command, S("run"));
    StrList flags = flags_for_run(out, &vitest_runner, request, SEARCH_FLAGS);
    if (request->reporting) {
        add_reporter(out, request, command);
        flags = flags_pass_reporters(out, command, flags);
    } else {
        add_selection(out, request, &made);
    }
    if (request->launch->config.len) {
        // Vitest resolves a relative config against its root, which need not be the current folder.
        Str config = request->launch->config;
        bool has_root = arguments_value(runner_arguments(out, request), S("--root")).ptr;
        command_add_option(out, command, "--config",
                           has_root ? config : command_file_argument(out, command, config));
    }
    command_add_all(out, command, flags);
    command_add_all(out, command, request->extra_args);
    coverage_switch_dotted(out, request, command);
    // The reporter turns it on, once it has seen that the provider is installed.
    if ((request->coverage || request->collect_only) && request->reporting)
        command_add(out, command, S("--coverage.enabled=false"));
    // Last, because it takes what follows it for its value.
    if (request->update_snapshots) command_add(out, command, S("--update"));
    coverage_keep_preloads(out, request, command);
    return made;
}

const Runner vitest_runner = {
    .command = make_command,
    .tested_version = VITEST_TESTED_VERSION,
    .records_inputs = true,
    .update_flags = "--update|-u",
    .update_takes_mode = true,
    .spares_filtered_since = {3, 2, 0},
    .filter_flags = "--testNamePattern|-t --tagsFilter",
    .bail_flag = "--bail=",
    .finding = FINDS_AND_ASKS,
    .gains_from_compile_cache = true,
    .title_separator = title_separator,
    .selects_tests = true,
    .reads_file_list = true,
    .measuring = {.is_supported = true, .narrowing_flags = "--testNamePattern|-t --tagsFilter"},
    .warm_script = "vitest/warm.cjs",
    .warm_since = 3,
    .debugging = {.flags =
                      (const char *const[]){"--no-file-parallelism", "--testTimeout=0",
                                            "--hookTimeout=0", "--coverage.enabled=false", NULL},
                  .replaces =
                      (const char *const[]){"--no-file-parallelism", "--fileParallelism",
                                            "--maxWorkers=", "--minWorkers=", "--testTimeout=",
                                            "--hookTimeout=", "--no-coverage", NULL}},
};
