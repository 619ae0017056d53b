#include "base/embedded.h"
#include "base/json.h"
#include "base/path.h"
#include "framework/updating.h"
#include "frameworks/common/coverage.h"
#include "frameworks/common/frame.h"
#include "frameworks/deno/report.h"
#include "frameworks/deno/search.h"

enum { TESTED_MAJOR = 2 };

#define UPDATE_FLAGS "--update|-u"

// These would change the report that jtr reads.
static bool changes_report(Str argument) {
    static const char *const flags[] = {"--parallel", "--quiet", "-q", "--reporter", NULL};
    return str_is_any(str_cut(&argument, '='), flags);
}

// Adds the flags, and returns what follows `--`, which is for the tests themselves.
static StrList add_flags(Arena *out, const RunnerRequest *request, StrList arguments,
                         Command *command, StrList for_tests) {
    bool is_for_tests = false;
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        if (is_for_tests)
            array_push(out, &for_tests, argument);
        else if (str_is(argument, "--"))
            is_for_tests = true;
        else if (request->coverage && str_starts_with(argument, S("--coverage")))
            continue;
        else if (request->collect_only && str_starts_with(argument, S("--junit-path=")))
            continue;
        else if (!request->reporting || !changes_report(argument))
            command_add(out, command, argument);
        else if (str_is(argument, "--reporter"))
            i++;
    }
    return for_tests;
}

// For Rust's regexes, which refuse an escaped letter or bracket that means nothing to them.
static void add_title_regex(StrBuf *regex, TitlePattern title) {
    for (size_t i = 0; i < title.pieces.count; i++) {
        if (i > 0) strbuf_add_c(regex, ".*");
        Str piece = title.pieces.items[i];
        for (size_t at = 0; at < piece.len; at++) {
            unsigned char byte = (unsigned char)piece.ptr[at];
            if (byte >= '\b' && byte <= '\r')
                strbuf_format(regex, "\\\\%c", "btnvfr"[byte - '\b']); // as Deno names the test
            else if (byte < ' ')
                strbuf_format(regex, "\\x%02x", byte);
            else
                strbuf_format(regex, strchr("\\.+*?()|[]{}^$", byte) ? "\\%c" : "%c", byte);
        }
    }
}

// It is matched against the names of top-level tests only.
static void add_filter(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    NameFilter filter = request->filter;
    StrList choices = {0};
    bool has_inner = false;
    for (size_t i = 0; i < filter.tests.count; i++) {
        TitlePath titles = filter.tests.items[i].titles;
        StrBuf choice = {.arena = out};
        add_title_regex(&choice, titles.items[0]);
        if (!strlist_contains(choices, strbuf_str(&choice)))
            array_push(out, &choices, strbuf_str(&choice));
        has_inner |= titles.count > 1;
    }
    if (choices.count == 0) return;
    Str regex = str_format(out, "/^(%s)$/", str_join(out, choices, S("|")).ptr);
    command_add_option(out, &made->command, "--filter", regex);
    runner_note_twins(out, request, made);
    if (has_inner) {
        array_push(out, &made->notices,
                   S("The command runs all of the top-level test or suite around a picked one."));
    }
}

static void add_sources(StrBuf *text) {
    static const char *const names[] = {"errors.cjs", "hooks.cjs", "request.cjs",
                                        "snapshot-merge.cjs", NULL};
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        Str path = str_from(file->path);
        if (!str_is(path_parent(path), "reporters/shared") || !str_is_any(path_name(path), names))
            continue;
        strbuf_format(text, "'./%.*s': ", STR_ARG(path_name(path)));
        json_add_string(text, (Str){file->text, file->len});
        strbuf_add_c(text, ",\n");
    }
}

// See reporters/deno/shared.mjs for why it holds the shared modules.
static void add_preload(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    const Reporting *reporting = request->reporting;
    StrBuf text = {.arena = out};
    strbuf_add_c(&text, "// deno-coverage-ignore-file\nimport { install } from ");
    json_add_string(&text, runner_reporter_url(out, request, "deno/tests.mjs"));
    strbuf_format(&text, ";\nimport request from './%.*s' with { type: 'json' };\n",
                  STR_ARG(path_name(reporting->request)));
    strbuf_add_c(&text, "install({ request, sources: {\n");
    add_sources(&text);
    // The preload may have no permission to read variables.
    Str shows_hooks = command_variable(out, &made->command, request->host, S("JTR_SHOW_HOOKS"));
    strbuf_format(&text, "}, testedMajor: %d, showsHooks: %s, mark: ", TESTED_MAJOR,
                  shows_hooks.len ? "true" : "false");
    json_add_string(&text, frame_mark(out, reporting));
    strbuf_add_c(&text, " });\n");
    Str path = path_child(out, reporting->folder, S("preload.mjs"));
    array_push(out, &made->files, (GeneratedFile){path, strbuf_str(&text)});
    command_add_option(out, &made->command, "--preload", runner_file_url(out, path));
}

// A path with these in it would be a glob, and a URL never is.
static Str file_argument(Arena *out, const Command *command, Str path) {
    Str file = command_file_argument(out, command, path);
    bool is_glob = str_contains(path, S("*")) || str_contains(path, S("?")) || file.ptr[0] == '!';
    return is_glob ? runner_file_url(out, path) : file;
}

static bool is_found_anyway(Arena *out, const Launch *launch) {
    return str_eq(launch->config, path_child(out, launch->cwd, S("deno.json"))) ||
           str_eq(launch->config, path_child(out, launch->cwd, S("deno.jsonc")));
}

// reporters/deno/coverage.cjs starts the command, and then has its profiles turned into reports.
static void add_coverage(Arena *out, const RunnerRequest *request, Command *command) {
    if (!request->reporting) {
        command_add(out, command, S("--coverage"));
        return;
    }
    command_add_option(out, command, "--coverage",
                       path_child(out, request->reporting->folder, S("profiles")));
    command_add(out, command, S("--coverage-raw-data-only"));
    Str host[] = {coverage_runtime(request->launch, S("deno")),
                  S("run"),
                  S("--allow-all"),
                  S("--no-config"),
                  S("--no-lock"),
                  S("--no-npm"),
                  runner_reporter(out, request, "deno/coverage.cjs")};
    coverage_wrap(out, command, (StrList){host, COUNT_OF(host), 0});
}

// A printed command has no injected code to keep the snapshots of the tests that it filters out.
static StrList without_update(Arena *out, StrList for_tests, RunnerCommand *made) {
    StrList kept = {0};
    for (size_t i = 0; i < for_tests.count; i++) {
        if (!arguments_have((StrList){&for_tests.items[i], 1, 1}, UPDATE_FLAGS))
            array_push(out, &kept, for_tests.items[i]);
    }
    if (kept.count < for_tests.count) {
        array_push(out, &made->notices,
                   S("The command leaves out the task's flag to update snapshots, which would "
                     "delete those of the other tests."));
    }
    return kept;
}

extern const Runner deno_runner;

static RunnerCommand make_command(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    RunnerCommand made = {.command = command_from_launch(out, launch)};
    Command *command = &made.command;
    command_add(out, command, S("test"));
    if (launch->config.len && !is_found_anyway(out, launch) &&
        !strlist_contains(launch->args, S("--no-config")))
        command_add_option(out, command, "--config",
                           command_file_argument(out, command, launch->config));
    if (request->reporting)
        add_preload(out, request, &made);
    else
        add_filter(out, request, &made);
    if (request->reporting && request->debug.is_on)
        command_add(out, command,
                    str_format(out, "--inspect-wait=127.0.0.1:%u", request->debug.port));
    if (request->coverage) add_coverage(out, request, command);
    StrList for_tests = add_flags(out, request, launch->args, command, (StrList){0});
    if (!request->reporting &&
        (request->filter.tests.count > 0 || runner_filters_update(&deno_runner, request)))
        for_tests = without_update(out, for_tests, &made);
    for_tests = add_flags(out, request, request->extra_args, command, for_tests);
    // The snapshots of @std/testing look for it.
    if (request->update_snapshots) array_push(out, &for_tests, S("--update"));
    bool names_files = !request->searches || deno_add_search(out, request, command);
    for (size_t i = 0; names_files && i < request->files.count; i++)
        command_add(out, command, file_argument(out, command, request->files.items[i]));
    if (for_tests.count) command_add(out, command, S("--"));
    command_add_all(out, command, for_tests);
    return made;
}

static Str title_separator(Version version) {
    (void)version;
    return S("");
}

const Runner deno_runner = {
    .command = make_command,
    .tested_version = {TESTED_MAJOR, 8, 0},
    .update_flags = UPDATE_FLAGS,
    .title_separator = title_separator,
    .filter_flags = "--filter",
    .bail_flag = "--fail-fast=",
    .finding = FINDS_AND_RUNS,
    .selects_tests = true,
    .stops_at_broken_file = true,
    .hides_output = true,
    .runs_suites_as_tests = true,
    .reader = &deno_report_reader,
    .measuring = {.is_supported = true,
                  .needs_process_per_file = true,
                  .narrowing_flags = "--filter"},
    .debugging = {.debugger = DEBUGGER_V8_PORT,
                  .replaces = (const char *const[]){"--parallel", NULL},
                  .needs_process_per_file = true},
};
