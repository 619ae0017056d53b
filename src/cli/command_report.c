// `jtr report`: the latest verdicts or coverage, from the cache.
#include "base/path.h"
#include "cli/commands.h"
#include "cli/coverage_view.h"
#include "cli/json_lines.h"
#include "cli/run_view.h"
#include "cli/targets.h"
#include "coverage/state.h"
#include "engine/report.h"
#include "impact/bodies.h"
#include "run/tally.h"

typedef struct {
    Cli *cli;
    RunView *view; // NULL with --json
} Printer;

static void print_event(void *context, const Event *event) {
    Printer *printer = context;
    Cli *cli = printer->cli;
    if (printer->view)
        run_view_event(printer->view, event, 0);
    else
        json_add_event(&cli->out.page.text, cli->arena, cli->cwd, event);
}

static RunView *open_view(Cli *cli, const Options *options, const Report *report,
                          const Rerun *rerun, bool names_test) {
    size_t tests = 0;
    for (size_t i = 0; i < report->events.count; i++)
        tests += report->events.items[i].kind == EVENT_RESULT;
    Amount amount =
        names_test && !options_have(options, FLAG_QUIET) ? AMOUNT_ALL : amount_of(cli, options);
    cli->is_quiet = amount == AMOUNT_QUIET;
    cli->out.can_redraw = false;
    RunView *view = run_view_new(cli, tests, report->catalog.files.count, rerun, amount);
    if (report->stale == 0) return view;
    Page *page = run_view_appendix(view);
    page_add(page, STYLE_YELLOW, S("Stale: "));
    page_add_count(page, STYLE_PLAIN, report->stale, "verdict");
    page_add_lines(page, STYLE_PLAIN, S(" from before an edit that may have changed the outcome."),
                   0);
    return view;
}

static void show_verdicts(Cli *cli, const Options *options, Search *search) {
    bool names_test =
        search->picks.count == 1 && (search->picks.items[0].line || search->picks.items[0].id.len);
    Report report = report_read(search);
    if (search->errors.count > 0) return;
    Rerun rerun = {&report.catalog, cli->host, .cwd = cli->cwd};
    Printer printer = {cli, NULL};
    if (!options_have(options, FLAG_JSON))
        printer.view = open_view(cli, options, &report, &rerun, names_test);
    Tally tally = {.sink = {&printer, print_event}};
    for (size_t i = 0; i < report.events.count; i++) tally_emit(&tally, report.events.items[i]);
    tally_emit(&tally, (Event){.kind = EVENT_END});
    if (printer.view) run_view_delete(printer.view);
}

static void show_coverage(Cli *cli, const Options *options, Search *search) {
    CoverageStore store = coverage_store_of(cli->arena, cli->system, search->root);
    Coverage all = coverage_state_load(cli->arena, &store, cli->host, edit_is_in_bodies).coverage;
    StrList paths = {0};
    for (size_t i = 0; i < search->picks.count; i++)
        array_push(cli->arena, &paths, search->picks.items[i].path);
    Coverage picked = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (paths.count == 0 || path_is_inside_any(all.items[i].path, paths))
            array_push(cli->arena, &picked, all.items[i]);
    }
    // One file has room for all its uncovered lines.
    cli->out.page.shows_all = picked.count == 1;
    if (picked.count == 0)
        array_push(cli->arena, &search->errors,
                   (Error){ERROR_ABSENT, .message = S("No coverage is on record for these sources. "
                                                      "`jtr run --coverage` measures it.")});
    else if (options_have(options, FLAG_JSON))
        json_add_coverage(&cli->out.page.text, cli->arena, cli->cwd, picked);
    else
        coverage_view_show(&cli->out.page, cli->arena, picked, false);
}

ExitCode command_report(Cli *cli, const Options *options) {
    Search search = search_open(cli, options);
    if (search.errors.count == 0)
        (options_have(options, FLAG_COVERAGE) ? show_coverage : show_verdicts)(cli, options,
                                                                               &search);
    output_flush(&cli->out);
    cli_print_errors(cli, search.errors);
    search_close(&search);
    return search.errors.count > 0 ? EXIT_CANNOT_RUN : EXIT_OK;
}
