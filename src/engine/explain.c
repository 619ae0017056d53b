#include "engine/explain.h"

#include "plan/plan.h"
#include "wire/shown_command.h"

enum { LABEL_WIDTH = 11 };

static void add_problems(Arena *out, FileExplanation *explained, ErrorList problems) {
    array_append(out, &explained->problems, problems);
}

static void add_commands(Search *search, FileExplanation *explained) {
    Arena *arena = search->arena;
    TestFile *file = arena_new(arena, TestFile);
    *file =
        (TestFile){.path = explained->path, .project = explained->explanation.assignment.project};
    const TestFile *files[] = {file};
    SelectionResult picked =
        selection_new(arena, (SelectionRequest){.root = search->root, .files = {files, 1, 1}});
    Plan plan = plan_new(arena, search->system, &picked.selection, (PlanOptions){0});
    TerminalPlan terminal = plan_for_terminal(arena, &plan);
    explained->commands = terminal.commands;
    add_problems(arena, explained, terminal.problems);
}

FileExplanation explain_file(Search *search, Str path) {
    Arena *arena = search->arena;
    index_load_observations(search->index);
    const Framework *imported = framework_imported_by(search->host, path);
    FileExplanation explained = {
        .path = path,
        .shell = shell_of_user(search->host),
        .explanation = workspace_explain(search->workspace, arena, search->start, path, imported)};
    const Assignment *assignment = &explained.explanation.assignment;
    add_problems(arena, &explained, workspace_warnings(search->workspace, arena));
    add_problems(arena, &explained, assignment->problems);
    if (assignment->project) {
        add_problems(arena, &explained, assignment->project->problems);
        if (assignment->project->framework->runner) add_commands(search, &explained);
    }
    return explained;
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

void explanation_show(Page *page, Arena *arena, const FileExplanation *explained) {
    const Explanation *explanation = &explained->explanation;
    const Project *project = explanation->assignment.project;
    page_add_location(page, arena, STYLE_CYAN, (Location){.path = explained->path});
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
    for (size_t i = 0; i < explained->commands.count; i++)
        add_row(
            page,
            (Fact){.name = "command",
                   .value =
                       command_show(arena, &explained->commands.items[i], explained->shell).line});
    for (size_t i = 0; i < explained->problems.count; i++)
        page_add_note(page, arena, explained->problems.items[i]);
}
