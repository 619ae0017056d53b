#include "base/check_testing.h"
#include "os/program.h"
#include "plan/plan.h"
#include "plan/tree_testing.h"

static Str space(Version version) {
    (void)version;
    return S(" ");
}

static RunnerCommand files_then_filter(Arena *out, const RunnerRequest *request) {
    RunnerCommand made = {0};
    command_add_all(out, &made.command, request->files);
    command_add_option(out, &made.command, "-t", name_filter_regex(out, request->filter, S(" ")));
    return made;
}

static const Runner BY_FLAGS = {.command = files_then_filter, .title_separator = space};
static const Runner INJECTED = {.command = files_then_filter,
                                .title_separator = space,
                                .selects_tests = true,
                                .reads_file_list = true};

static Project *project_of(Arena *arena, const Runner *runner) {
    Framework *framework = arena_new(arena, Framework);
    *framework = (Framework){.label = "Tool", .runner = runner};
    Project *project = arena_new(arena, Project);
    project->framework = framework;
    return project;
}

static Plan plan_of(Arena *arena, const Project *project, size_t file_count,
                    const char *const *targets, const char *pattern) {
    TestFileList files = {0};
    for (size_t i = 0; i < file_count; i++) {
        array_push(arena, &files,
                   testing_file(arena, project, str_format(arena, "%zu.js", i).ptr,
                                "suite 1-4 s\n  test 2-2 a+b\ntest 5-5 row *"));
    }
    Selection *selection = arena_new(arena, Selection);
    *selection = testing_select(arena, files, targets, pattern).selection;
    return plan_new(arena, NULL, selection, (PlanOptions){0});
}

static Str terminal_lines(Arena *arena, Plan plan) {
    CommandList commands = plan_for_terminal(arena, &plan).commands;
    StrList lines = {0};
    for (size_t i = 0; i < commands.count; i++)
        array_push(arena, &lines, str_join(arena, commands.items[i].argv, S(" ")));
    return str_join(arena, lines, S("\n"));
}

UNIT_TEST(a_filter_never_reaches_another_file) {
    const char *const targets[] = {"0.js:2", "1.js", "2.js:2", "3.js:1", "3.js:5", NULL};
    Plan by_flags = plan_of(*state, project_of(*state, &BY_FLAGS), 4, targets, NULL);
    Plan injected = plan_of(*state, project_of(*state, &INJECTED), 4, targets, NULL);
    assert_int_equal(by_flags.invocations.count, 3);
    assert_int_equal(injected.invocations.count, 1);
    assert_str(state, terminal_lines(*state, injected),
               "/w/0.js /w/2.js -t=^s a\\+b$\n/w/1.js\n/w/3.js -t=^s |^row [\\s\\S]*$");
}

UNIT_TEST(a_pattern_becomes_titles_where_the_flag_would_miss) {
    const Project *project = project_of(*state, &BY_FLAGS);
    assert_str(state, terminal_lines(*state, plan_of(*state, project, 2, NULL, "s a")),
               "/w/0.js /w/1.js -t=s a");
    assert_str(state, terminal_lines(*state, plan_of(*state, project, 1, NULL, "s > a")),
               "/w/0.js -t=^s a\\+b$|^row [\\s\\S]*$");
}

UNIT_TEST(many_files_fit_on_command_lines) {
    enum { FILES = 12000 };
    assert_int_equal(
        plan_of(*state, project_of(*state, &INJECTED), FILES, NULL, NULL).invocations.count, 1);
    Plan plan = plan_of(*state, project_of(*state, &BY_FLAGS), FILES, NULL, NULL);
    size_t total = 0;
    for (size_t i = 0; i < plan.invocations.count; i++) {
        StrList files = plan_runner_request(*state, &plan, &plan.invocations.items[i]).files;
        assert_true(str_join(*state, files, S(" ")).len <= program_argument_budget(S(""), true));
        total += files.count;
    }
    assert_int_equal(total, FILES);
}

UNIT_TEST(a_huge_filter_gives_way_to_the_whole_file) {
    Str id = str_format(*state, "0.js::%0*d", (int)program_argument_budget(S(""), true), 0);
    Plan plan = plan_of(*state, project_of(*state, &BY_FLAGS), 1,
                        (const char *const[]){id.ptr, NULL}, NULL);
    assert_str(state, terminal_lines(*state, plan), "/w/0.js");
    assert_int_equal(plan_for_terminal(*state, &plan).notices.count, 1);
}

UNIT_TEST(a_project_that_cannot_start_has_no_command) {
    Project *project = project_of(*state, &BY_FLAGS);
    project->launch.problem = (Error){.code = ERROR_SETUP, .message = S("not installed")};
    Plan plan = plan_of(*state, project, 2, (const char *const[]){"0.js:2", "1.js", NULL}, NULL);
    TerminalPlan terminal = plan_for_terminal(*state, &plan);
    assert_int_equal(terminal.commands.count, 0);
    assert_int_equal(terminal.problems.count, 1);
}
