// `jtr list --verify`: asks the frameworks for their files, and prints where jtr differs.
#include "engine/verify.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/json_lines.h"
#include "cli/targets.h"
#include "os/interrupt.h"

enum { INDENT = 4 };

typedef struct {
    FileQuery *query;
    bool is_interrupted;
} Asking;

static void on_interrupt(void *context) {
    Asking *asking = context;
    asking->is_interrupted = true;
    file_query_cancel(asking->query);
}

static ExitCode ask(Cli *cli, FoundProjectList projects, FileAnswerList *answers) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status != 0) {
        cli_print_error(cli, (Error){.message = str_from(uv_strerror(status))});
        return EXIT_CANNOT_RUN;
    }
    Asking asking = {0};
    InterruptWatch *interrupts = interrupt_watch_start(&loop, on_interrupt, &asking);
    asking.query = file_query_start(cli->arena, cli->system, &loop, projects);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    interrupt_watch_stop(interrupts);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&loop);
    *answers = file_query_answers(asking.query);
    return asking.is_interrupted ? EXIT_INTERRUPTED : EXIT_OK;
}

static void add_json(Cli *cli, const FileAnswer *answer, const Comparison *comparison) {
    const Project *project = answer->subject.project;
    JsonWriter json = {.out = &cli->out.page.text};
    json_open_object(&json, NULL);
    json_write_string(&json, "framework", str_from(project->framework->name));
    json_write_string(&json, "cwd", path_relative(cli->arena, cli->cwd, project->launch.cwd));
    json_write_string(&json, "origin", answer->subject.origin);
    if (answer->problem.len)
        json_write_string(&json, "error", answer->problem);
    else
        json_write_number(&json, "files", (double)comparison->file_count);
    json_open_array(&json, "differences");
    for (size_t i = 0; i < comparison->differences.count; i++) {
        Difference difference = comparison->differences.items[i];
        json_open_object(&json, NULL);
        json_write_string(&json, "file", path_relative(cli->arena, cli->cwd, difference.path));
        json_write_string(&json, "only", difference.is_missed ? S("framework") : S("jtr"));
        json_write_string(&json, "reason", difference.reason);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_write_problems(&json, cli->arena, cli->cwd, comparison->problems);
    json_close_object(&json);
    page_end_line(&cli->out.page);
}

static void add_difference(Cli *cli, const char *label, Difference difference) {
    Page *page = &cli->out.page;
    page_spaces(page, 2);
    page_format(page, STYLE_RED, "only %s: ", difference.is_missed ? label : "jtr");
    page_add(page, STYLE_BOLD, path_relative(cli->arena, cli->cwd, difference.path));
    page_end_line(page);
    page_spaces(page, INDENT);
    page_add(page, STYLE_DIM, S("jtr thinks: "));
    page_add_lines(page, STYLE_PLAIN, difference.reason, INDENT);
}

static void add_text(Cli *cli, const FileAnswer *answer, const Comparison *comparison) {
    Page *page = &cli->out.page;
    const Project *project = answer->subject.project;
    page_format(page, STYLE_BOLD, "%s", project->framework->label);
    page_add(page, STYLE_DIM, str_format(cli->arena, " (%.*s) ", STR_ARG(answer->subject.origin)));
    if (answer->problem.len) {
        page_add(page, STYLE_YELLOW, S("cannot be asked: "));
        page_add_lines(page, STYLE_PLAIN, answer->problem, INDENT);
        return;
    }
    if (comparison->differences.count) {
        page_add(page, STYLE_RED, S("differs on "));
        page_add_count(page, STYLE_RED, comparison->differences.count, "file");
    } else {
        page_add(page, STYLE_GREEN, S("agrees on "));
        page_add_count(page, STYLE_GREEN, comparison->file_count, "file");
    }
    page_end_line(page);
    for (size_t i = 0; i < comparison->differences.count; i++)
        add_difference(cli, project->framework->label, comparison->differences.items[i]);
    for (size_t i = 0; i < comparison->problems.count; i++) {
        page_spaces(page, 2);
        page_add_note(page, cli->arena, comparison->problems.items[i]);
    }
}

static ExitCode print_answers(Cli *cli, Search *search, FileAnswerList answers, bool as_json) {
    Catalog catalog = catalog_new(cli->arena, search->files);
    bool differs = false;
    bool is_incomplete = false;
    for (size_t i = 0; i < answers.count; i++) {
        Comparison comparison = comparison_make(search, &catalog, &answers.items[i]);
        (as_json ? add_json : add_text)(cli, &answers.items[i], &comparison);
        output_flush(&cli->out);
        differs |= comparison.differences.count > 0;
        is_incomplete |= answers.items[i].problem.len > 0;
    }
    if (is_incomplete) return EXIT_CANNOT_RUN;
    return differs ? EXIT_LISTS_DIFFER : EXIT_OK;
}

// Targets in which jtr finds no test are kept, and are no error: the frameworks may find some.
static ExitCode verify(Cli *cli, Search *search, bool as_json) {
    if (!search->picks.count)
        array_push(cli->arena, &search->picks, (Pick){.path = cli->cwd, .label = cli->cwd});
    StrList paths = {0};
    for (size_t i = 0; i < search->picks.count; i++)
        array_push(cli->arena, &paths, search->picks.items[i].path);
    search->files = index_scan(search->index, paths).files;
    FoundProjectList projects = workspace_projects(search->workspace, cli->arena, paths);
    ErrorList warnings = workspace_warnings(search->workspace, cli->arena);
    for (size_t i = 0; i < warnings.count; i++) cli_print_note(cli, warnings.items[i]);
    if (!projects.count) {
        cli_print_error(cli, (Error){.message = S("there is no framework to ask: no test file, "
                                                  "test script or config was found")});
        return EXIT_CANNOT_RUN;
    }
    FileAnswerList answers = {0};
    ExitCode code = ask(cli, projects, &answers);
    return code == EXIT_OK ? print_answers(cli, search, answers, as_json) : code;
}

ExitCode command_verify(Cli *cli, const Options *options) {
    Search search = search_open(cli, options);
    cli_print_errors(cli, search.errors);
    ExitCode code = search.errors.count ? EXIT_CANNOT_RUN
                                        : verify(cli, &search, options_have(options, FLAG_JSON));
    search_close(&search);
    return code;
}
