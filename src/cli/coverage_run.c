#include "cli/coverage_run.h"

#include "base/path.h"
#include "cli/coverage_view.h"
#include "cli/json_lines.h"
#include "coverage/report.h"
#include "coverage/snapshot.h"
#include "impact/bodies.h"
#include "os/writing.h"

bool options_want_coverage(const Options *options) {
    return options_have(options, FLAG_COVERAGE) || options_have(options, FLAG_LCOV);
}

CoverageRun coverage_run_open(Cli *cli, const Options *options, RunView *view, const Search *search,
                              const Plan *plan) {
    if (!plan->options.coverage) return (CoverageRun){0};
    CoverageStore store = coverage_store_of(cli->arena, cli->system, search->root);
    return (CoverageRun){.cli = cli,
                         .options = options,
                         .view = view,
                         .store = store,
                         .collector =
                             coverage_collector_new(&store, search->workspace, plan, NULL)};
}

Error coverage_run_skip(const Cli *cli, const Options *options) {
    if (!options_have(options, FLAG_LCOV) || options_have(options, FLAG_DRY_RUN)) return (Error){0};
    return file_write(cli->arena, path_resolve(cli->arena, cli->cwd, options->lcov_path), S(""));
}

static void say(CoverageRun *run, EventKind kind, Error error) {
    Cli *cli = run->cli;
    if (run->view) {
        (kind == EVENT_ERROR ? page_add_error : page_add_note)(run_view_appendix(run->view),
                                                               cli->arena, error);
        return;
    }
    Event event = {.kind = kind, .path = error.where.path, .text = error.message};
    json_add_event(&cli->out.page.text, cli->arena, cli->cwd, &event);
}

static void write_lcov(CoverageRun *run, Coverage coverage) {
    Cli *cli = run->cli;
    Str path = path_resolve(cli->arena, cli->cwd, run->options->lcov_path);
    Error error = file_write(cli->arena, path, lcov_write(cli->arena, coverage, cli->cwd));
    run->has_failed = error.code != ERROR_NONE;
    if (run->has_failed) say(run, EVENT_ERROR, error);
}

static void show(void *context, const CollectedCoverage *result) {
    CoverageRun *run = context;
    Cli *cli = run->cli;
    if (run->is_cancelled) return;
    Coverage kept = {0};
    if (run->shows_store)
        kept =
            coverage_snapshot_load(cli->arena, &run->store, cli->host, edit_is_in_bodies).coverage;
    Coverage coverage = kept.count > 0 ? kept : result->coverage;
    if (run->view) coverage_view_show(run_view_appendix(run->view), cli->arena, coverage);
    for (size_t i = 0; i < result->problems.count; i++)
        say(run, EVENT_NOTICE, result->problems.items[i]);
    if (coverage.count == 0)
        say(run, EVENT_NOTICE, (Error){.message = S("No coverage was measured.")});
    if (options_have(run->options, FLAG_LCOV)) write_lcov(run, coverage);
    if (!run->view) coverage_view_json(&cli->out.page.text, cli->arena, cli->cwd, coverage);
}

void coverage_run_event(CoverageRun *run, const Event *event, bool is_cancelled) {
    if (!run->collector) return;
    coverage_collector_event(run->collector, event);
    if (event->kind != EVENT_END) return;
    run->is_cancelled = is_cancelled;
    coverage_collector_finish(run->collector, show, run);
    run->collector = NULL;
}
