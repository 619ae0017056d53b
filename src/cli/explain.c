// `jtr explain`: why a file is a test or is not, and how it would be run.
#include "base/json.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/dry_run.h"
#include "cli/search.h"
#include "plan/plan.h"
#include "project/explanation.h"

enum { LABEL_WIDTH = 11 };

typedef struct {
    Str path;
    Explanation explanation;
    ErrorList problems;
    CommandList commands;
} Report;

static void add_problems(Arena *out, Report *report, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++)
        array_push(out, &report->problems, problems.items[i]);
}

static void add_commands(Search *search, Report *report) {
    Arena *arena = search->cli->arena;
    TestFile *file = arena_new(arena, TestFile);
    *file = (TestFile){.path = report->path, .project = report->explanation.assignment.project};
    const TestFile *files[] = {file};
    SelectionResult picked =
        selection_new(arena, (SelectionRequest){.root = search->root, .files = {files, 1, 1}});
    Plan plan = plan_new(arena, &picked.selection, (PlanOptions){0});
    TerminalPlan terminal = plan_for_terminal(arena, &plan);
    report->commands = terminal.commands;
    add_problems(arena, report, terminal.problems);
}

static Report make_report(Search *search, Str path) {
    Cli *cli = search->cli;
    const Framework *imported = framework_imported_by(cli->host, path);
    Report report = {
        .path = path,
        .explanation = workspace_explain(search->workspace, cli->arena, cli->cwd, path, imported)};
    const Assignment *assignment = &report.explanation.assignment;
    add_problems(cli->arena, &report, workspace_warnings(search->workspace, cli->arena));
    add_problems(cli->arena, &report, assignment->problems);
    if (assignment->project) {
        add_problems(cli->arena, &report, assignment->project->problems);
        add_commands(search, &report);
    }
    return report;
}

static void add_row(Page *page, Fact fact) {
    page_format(page, STYLE_DIM, "  %-*s", LABEL_WIDTH, fact.name);
    page_add(page, STYLE_PLAIN, fact.value);
    if (fact.origin.len) {
        page_add(page, STYLE_DIM, S("  ← "));
        page_add(page, STYLE_DIM, fact.origin);
    }
    page_end_line(page);
}

static void add_text(Cli *cli, const Report *report) {
    Page *page = &cli->out.page;
    const Explanation *explanation = &report->explanation;
    const Project *project = explanation->assignment.project;
    page_add_location(page, cli->arena, STYLE_CYAN, (Location){.path = report->path});
    if (project) {
        page_format(page, STYLE_BOLD, " is a test of %s", project->framework->label);
    } else {
        page_add(page, STYLE_BOLD, S(" is not a test"));
        page_end_line(page);
        page_format(page, STYLE_DIM, "  %-*s", LABEL_WIDTH, "reason");
        page_add(page, STYLE_PLAIN, explanation->assignment.reason);
    }
    page_end_line(page);
    for (size_t i = 0; i < explanation->facts.count; i++)
        add_row(page, explanation->facts.items[i]);
    for (size_t i = 0; i < explanation->variables.count; i++)
        add_row(page, explanation->variables.items[i]);
    for (size_t i = 0; i < report->commands.count; i++)
        add_row(page, (Fact){.name = "command",
                             .value = dry_run_line(cli->arena, &report->commands.items[i])});
    for (size_t i = 0; i < report->problems.count; i++)
        page_add_note(page, cli->arena, report->problems.items[i]);
}

static void write_problem(JsonWriter *json, const Cli *cli, Error problem) {
    json_open_object(json, NULL);
    json_write_string(json, "message", problem.message);
    if (path_is_absolute(problem.where.path))
        json_write_string(json, "file", path_relative(cli->arena, cli->cwd, problem.where.path));
    if (problem.where.line) json_write_number(json, "line", problem.where.line);
    json_close_object(json);
}

static void write_variables(JsonWriter *json, const Explanation *explanation) {
    json_open_array(json, "env");
    for (size_t i = 0; i < explanation->variables.count; i++) {
        Fact variable = explanation->variables.items[i];
        Str value = variable.value;
        Str name = str_cut(&value, '=');
        json_open_object(json, NULL);
        json_write_string(json, "name", name);
        if (name.len < variable.value.len) json_write_string(json, "value", value);
        json_write_string(json, "origin", variable.origin);
        json_close_object(json);
    }
    json_close_array(json);
}

static void add_json(Cli *cli, const Report *report) {
    const Explanation *explanation = &report->explanation;
    JsonWriter json = {.out = &cli->out.page.text};
    json_open_object(&json, NULL);
    json_write_string(&json, "file", path_relative(cli->arena, cli->cwd, report->path));
    json_write_boolean(&json, "isTest", explanation->assignment.project != NULL);
    if (!explanation->assignment.project)
        json_write_string(&json, "reason", explanation->assignment.reason);
    const Fact *facts = explanation->facts.items;
    for (size_t i = 0; i < explanation->facts.count; i++)
        json_write_string(&json, facts[i].name, facts[i].value);
    json_open_object(&json, "origins");
    for (size_t i = 0; i < explanation->facts.count; i++) {
        if (facts[i].origin.len) json_write_string(&json, facts[i].name, facts[i].origin);
    }
    json_close_object(&json);
    write_variables(&json, explanation);
    if (report->commands.count) {
        json_write_strings(&json, "argv", report->commands.items[0].argv);
        json_write_string(&json, "command", dry_run_line(cli->arena, &report->commands.items[0]));
    }
    json_open_array(&json, "problems");
    for (size_t i = 0; i < report->problems.count; i++)
        write_problem(&json, cli, report->problems.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    page_end_line(&cli->out.page);
}

ExitCode command_explain(Cli *cli, const Options *options) {
    Search search = search_open(cli, options);
    if (!search.errors.count &&
        (search.picks.count != 1 ||
         cli->host->kind_of(cli->host, search.picks.items[0].path) != FILE_REGULAR))
        array_push(
            cli->arena, &search.errors,
            (Error){.code = ERROR_USAGE,
                    .message = S("explain needs one file, as in `jtr explain src/cart.test.ts`")});
    if (!search.errors.count) {
        Report report = make_report(&search, search.picks.items[0].path);
        (options_have(options, FLAG_JSON) ? add_json : add_text)(cli, &report);
        output_flush(&cli->out);
    }
    cli_print_errors(cli, search.errors);
    search_close(&search);
    return search.errors.count ? EXIT_CANNOT_RUN : EXIT_OK;
}
