#include "engine/coverage_collector.h"

#include "coverage/run_reports.h"
#include "engine/call_collector.h"
#include "impact/impact.h"
#include "os/temporary.h"
#include "os/writing.h"
#include "project/workspace.h"

#include <stdlib.h>

typedef struct Waiting Waiting;
struct Waiting {
    ReportFile report;
    Waiting *next;
};

typedef struct {
    const TestFile *file;
    StrList passes; // the framework's own projects that gave results
    size_t report_count;
} PlannedFile;

// One worker at a time has `reports`: it takes the reports that have piled up, and at last
// the end of the run.
struct CoverageCollector {
    Work work;
    Arena arena;
    const Host *host;
    WorkPool *pool;
    const Selection *selection;
    Workspace *workspace; // NULL when nothing is kept
    RunReports *reports;
    Map partial; // test files that did not run in full
    CallCollector calls;
    Map files; // PlannedFile, by path
    TemporaryFolder folder;
    size_t kept_count;
    Waiting *waiting;
    Waiting **waiting_end;
    Waiting *taken;
    bool is_working;
    bool is_ending; // the work in hand is the last
    CollectedCoverage result;
    void (*done)(void *context, const CollectedCoverage *result);
    void *context;
};

static void mark_partial(CoverageCollector *collector, Str path) {
    if (!map_get(&collector->partial, path))
        map_put(&collector->arena, &collector->partial, str_copy(&collector->arena, path),
                collector);
}

static void take_needs(void *reports, Str test_path, StrList paths) {
    run_reports_add_needs(reports, test_path, paths);
}

// No report names the helpers and configs that coverage leaves out, so the import graph is asked.
static void add_needs(CoverageCollector *collector) {
    Arena scratch = {0};
    ImpactQuery query = {collector->host, collector->workspace, .context = collector->reports};
    for (size_t i = 0; i < collector->selection->files.count; i++) {
        const TestFile *file = collector->selection->files.items[i]->file;
        const PlannedFile *planned = map_get(&collector->files, file->path);
        if (planned->report_count == 0 || map_get(&collector->partial, file->path)) continue;
        array_push(&scratch, &query.files, file);
        const Map *inputs = map_get(&collector->calls.inputs, file->path);
        if (inputs && map_get(&collector->calls.logs, file->path))
            run_reports_add_inputs(collector->reports, file->path, map_keys(&scratch, inputs));
    }
    if (query.workspace && query.files.count > 0) impact_list_needs(query, take_needs);
    arena_free(&scratch);
}

static void work_off(Work *work) {
    CoverageCollector *collector = (CoverageCollector *)work;
    for (const Waiting *next = collector->taken; next; next = next->next) {
        run_reports_add(collector->reports, &next->report);
        file_remove(next->report.file);
    }
    if (!collector->is_ending) return;
    add_needs(collector);
    run_reports_save(collector->reports, &collector->partial, &collector->calls.logs);
    collector->result.coverage = run_reports_sum(collector->reports);
    collector->result.problems = run_reports_problems(collector->reports);
}

static void proceed(CoverageCollector *collector) {
    if (collector->is_working || (!collector->waiting && !collector->done)) return;
    collector->is_working = true;
    collector->is_ending = collector->done != NULL;
    collector->taken = collector->waiting;
    collector->waiting = NULL;
    collector->waiting_end = &collector->waiting;
    work_pool_submit(collector->pool, &collector->work, collector->is_ending);
}

static void on_worked(Work *work) {
    CoverageCollector *collector = (CoverageCollector *)work;
    collector->is_working = false;
    if (!collector->is_ending) {
        proceed(collector);
        return;
    }
    collector->done(collector->context, &collector->result);
    temporary_folder_remove(collector->folder);
    run_reports_delete(collector->reports);
    arena_free(&collector->arena);
    free(collector);
}

CoverageCollector *coverage_collector_new(const CoverageStore *store, Workspace *workspace,
                                          const Plan *plan, WorkPool *pool) {
    CoverageCollector *collector = heap_alloc(sizeof(CoverageCollector));
    *collector = (CoverageCollector){.work = {.run = work_off, .done = on_worked},
                                     .host = store->host,
                                     .pool = pool,
                                     .selection = plan->selection,
                                     .workspace = store->folder.len > 0 ? workspace : NULL,
                                     .reports = run_reports_new(store),
                                     .waiting_end = &collector->waiting};
    collector->calls = (CallCollector){&collector->arena, .host = store->host};
    collector->folder = temporary_folder_make(&collector->arena);
    for (size_t i = 0; i < plan->selection->files.count; i++)
        coverage_collector_add_file(collector, plan->selection->files.items[i]);
    return collector;
}

void coverage_collector_add_file(CoverageCollector *collector, const FileSelection *file) {
    if (map_get(&collector->files, file->file->path)) return;
    PlannedFile *planned = arena_new(&collector->arena, PlannedFile);
    planned->file = file->file;
    map_put(&collector->arena, &collector->files, file->file->path, planned);
    if (file->branches.count > 0 || collector->selection->name_regex)
        mark_partial(collector, file->file->path);
}

static ToolId tool_of(const CoverageCollector *collector, const Event *event) {
    StrList summed = event->coverage.test_paths;
    const PlannedFile *file =
        map_get(&collector->files, summed.count > 0 ? summed.items[0] : event->path);
    if (!file) return 0;
    const Project *project = file->file->project;
    return hash_combine(str_hash(str_from(project->framework->name)),
                        str_hash(project->launch.cwd));
}

// The run removes its file before a worker gets to it.
static Str keep_file(CoverageCollector *collector, Str file) {
    if (!collector->folder.path.len) return file; // reading it will report that it is gone
    Str kept = str_format(&collector->arena, "%.*s/%zu", STR_ARG(collector->folder.path),
                          collector->kept_count++);
    (void)file_keep_as(file, kept); // reading it reports a failure
    return kept;
}

static void note_progress(CoverageCollector *collector, const Event *event) {
    PlannedFile *file = map_get(&collector->files, event->path);
    if (!file) return;
    if (event->kind == EVENT_CALLS) call_collector_add(&collector->calls, file->file, event);
    file->report_count += event->kind == EVENT_COVERAGE;
    if (event->kind != EVENT_RESULT) return;
    if (event->status == STATUS_CANCELLED) mark_partial(collector, event->path);
    if (event->project.len > 0 && !strlist_contains(file->passes, event->project))
        array_push(&collector->arena, &file->passes, str_copy(&collector->arena, event->project));
}

// A file that several projects run needs a report from each.
static void note_missing_reports(CoverageCollector *collector) {
    for (size_t i = 0; i < collector->selection->files.count; i++) {
        Str path = collector->selection->files.items[i]->file->path;
        const PlannedFile *file = map_get(&collector->files, path);
        if (file->report_count < file->passes.count) mark_partial(collector, path);
    }
}

void coverage_collector_event(CoverageCollector *collector, const Event *event) {
    note_progress(collector, event);
    if (event->kind == EVENT_USAGE && collector->workspace)
        call_collector_add_usage(&collector->calls, workspace_root(collector->workspace),
                                 event->usage);
    if (event->kind == EVENT_END) note_missing_reports(collector);
    if (event->kind != EVENT_COVERAGE) return;
    const ReportedCoverage *reported = &event->coverage;
    if (!reported->is_complete && event->path.len > 0) mark_partial(collector, event->path);
    Waiting *waiting = arena_new(&collector->arena, Waiting);
    waiting->report = (ReportFile){
        .read = reported->format == REPORT_LCOV ? lcov_read : istanbul_read,
        .file = keep_file(collector, reported->file),
        .base = str_copy(&collector->arena, reported->base),
        .tool = tool_of(collector, event),
        .test_path = str_copy(&collector->arena, event->path),
    };
    strlist_add_copies(&collector->arena, &waiting->report.summed, reported->test_paths);
    *collector->waiting_end = waiting;
    collector->waiting_end = &waiting->next;
    proceed(collector);
}

void coverage_collector_finish(CoverageCollector *collector,
                               void (*done)(void *context, const CollectedCoverage *result),
                               void *context) {
    collector->done = done;
    collector->context = context;
    proceed(collector);
}
