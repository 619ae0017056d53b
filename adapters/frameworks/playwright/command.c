#include "base/path.h"
#include "base/regex.h"
#include "framework/runner.h"
#include "framework/updating.h"
#include "frameworks/common/flags.h"
#include "os/platform.h"

#define SEARCH_FLAGS "--shard --last-failed --only-changed --test-list --test-list-invert"

// --grep sees the project, the file and the titles, each followed by its tags.
#define TAGS "( @\\S+)*"
#define AFTER_FILE "\\.[cm]?[jt]sx?" TAGS " "

// A file argument is a regex, which ignores case unless it is between slashes.
static Str path_regex(Arena *out, Str path, bool is_folder) {
    StrBuf regex = {.arena = out};
    strbuf_add(&regex, S("/^"));
    // On Windows, Playwright matches it against a path with backslashes.
    Str separator = platform_is_windows ? S("[\\\\/]") : S("\\/");
    while (path.len > 0) {
        regex_add_literal(&regex, str_cut(&path, '/'));
        if (path.len > 0) strbuf_add(&regex, separator);
    }
    strbuf_add(&regex, is_folder ? separator : S("$"));
    strbuf_add(&regex, S("/"));
    return strbuf_str(&regex);
}

static Str test_regex(Arena *out, const NamedTest *test) {
    StrBuf regex = {.arena = out};
    for (size_t i = 0; i < test->titles.count; i++) {
        StrList pieces = test->titles.items[i].pieces;
        if (pieces.count == 1 && pieces.items[0].len == 0) continue; // --grep does not see it
        title_pattern_add_regex(&regex, test->titles.items[i]);
        strbuf_add_c(&regex, i + 1 < test->titles.count || test->is_suite ? TAGS " " : TAGS "$");
    }
    return strbuf_str(&regex);
}

static Str grep_regex(Arena *out, NameFilter filter) {
    StrList choices = {0};
    for (size_t i = 0; i < filter.tests.count; i++)
        array_push(out, &choices, test_regex(out, &filter.tests.items[i]));
    if (choices.count)
        return str_format(out, "/" AFTER_FILE "(%.*s)/", STR_ARG(str_join(out, choices, S("|"))));
    if (!filter.pattern.len) return filter.pattern;
    bool is_anchored = str_starts_with(filter.pattern, S("^"));
    return str_format(out, "/" AFTER_FILE "%s(%.*s)/%s", is_anchored ? "" : ".*",
                      STR_ARG(str_skip(filter.pattern, is_anchored)),
                      filter.ignores_case ? "i" : "");
}

extern const Runner playwright_runner;

// PW_TEST_REPORTER is private, but keeps the project's reporters. The public flag replaces them.
// It is used where a Playwright that ignored the variable would update the wrong snapshots, and
// where no test runs, which would leave the project with empty reports.
static void add_reporter(Arena *out, const RunnerRequest *request, Command *command) {
    Str reporter = runner_reporter(out, request, "playwright/reporter.cjs");
    bool uses_flag =
        request->collect_only ||
        (request->is_narrowed && runner_updates_snapshots(&playwright_runner, request));
    if (uses_flag) command_add_option(out, command, "--reporter", reporter);
    Variable variables[] = {
        {.name = S("PW_TEST_REPORTER"), .value = uses_flag ? (Str){0} : reporter},
        // The HTML reporter would wait for a browser; the second name is that of older versions.
        {.name = S("PLAYWRIGHT_HTML_OPEN"), .value = S("never")},
        {.name = S("PW_TEST_HTML_REPORT_OPEN"), .value = S("never")},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++) array_push(out, &command->env, variables[i]);
    if (request->collect_only) command_add(out, command, S("--list"));
    if (!request->must_find_files || request->collect_only)
        command_add(out, command, S("--pass-with-no-tests"));
}

// Playwright loads every file that it finds, so a search keeps to the picked folders where it can.
static void add_files(Arena *out, const RunnerRequest *request, Command *command) {
    StrList paths = request->searches ? request->folders : request->files;
    bool has_own = request->launch->arguments.count > 0;
    for (size_t i = 0; i < request->folders.count; i++)
        has_own |= path_is_inside(request->launch->cwd, request->folders.items[i]);
    if (request->searches && has_own) {
        command_add_all(out, command, request->launch->arguments);
        return;
    }
    for (size_t i = 0; i < paths.count; i++)
        command_add(out, command, path_regex(out, paths.items[i], request->searches));
}

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {.command = command_from_launch(out, request->launch)};
    Command *command = &made.command;
    command_add(out, command, S("test"));
    add_files(out, request, command);
    if (request->launch->config.len) {
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, request->launch->config));
    }
    StrList others = flags_for_run(out, &playwright_runner, request, SEARCH_FLAGS);
    array_append(out, &others, request->extra_args);
    if (!request->reporting) {
        command_add_option(out, command, "--grep", grep_regex(out, request->filter));
        if (request->workers && !arguments_value(others, S("--workers")).ptr)
            command_add(out, command, str_format(out, "--workers=%u", request->workers));
    }
    command_add_all(out, command, others);
    if (request->reporting) add_reporter(out, request, command);
    // Last, because it takes what follows it for its value.
    if (request->update_snapshots) command_add(out, command, S("--update-snapshots"));
    return made;
}

static Str title_separator(Version version) {
    (void)version;
    return S(" ");
}

const Runner playwright_runner = {
    .command = make_command,
    .tested_version = {1, 66, 1},
    .update_flags = "--update-snapshots|-u",
    .update_takes_mode = true,
    .spares_filtered_since = {1, 0, 0},
    .filter_flags = "--grep|-g --grep-invert|-G",
    .bail_flag = "--max-failures=",
    .finding = FINDS_AND_ASKS,
    .sets_up_before_search = true,
    .is_end_to_end = true,
    .gains_from_compile_cache = true,
    .title_separator = title_separator,
    .selects_tests = true,
    .hides_output = true,
    .debugging = {.flags = (const char *const[]){"--timeout=0", "--global-timeout=0", "--retries=0",
                                                 NULL},
                  .replaces = (const char *const[]){"--timeout=", "--global-timeout=", "--retries=",
                                                    "--workers=", "-j=", "--repeat-each=", NULL}},
};
