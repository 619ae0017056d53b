#include "engine/reused.h"

#include "engine/planning.h"
#include "engine/verdict_inputs.h"
#include "engine/verdict_log.h"
#include "framework/held.h"
#include "impact/bonds.h"
#include "project/searchers.h"
#include "recording/reuse.h"

// Empty if the file's results may come from the books.
static Str why_it_must_run(Arena *out, const ScopePlan *scope, const RunRequest *request,
                           const FileSelection *file) {
    const Project *project = file->file->project;
    const Runner *runner = project->framework->runner;
    if (!runner || !runner->records_inputs)
        return str_format(out, "jtr does not record the inputs of %s", project->framework->label);
    if (file->branches.count > 0 || request->name_pattern.len || scope->exclusions.tests.count > 0)
        return S("only some of its tests are picked");
    if (request->options.coverage ||
        (request->inner.command && observed_is_measured(request->inner.command)))
        return S("coverage is measured");
    if (project->launch.coverage.preloader.len)
        return S("jtr does not record what nyc loads for the tests");
    if (request->options.update_snapshots) return S("snapshots are updated");
    return project->launch.problem.code ? S("its framework cannot be started") : S("");
}

// A file's recording shows nothing of what another leaves in memory for it.
static void add_bound_files(Arena *out, ScopePlan *scope) {
    const Search *search = &scope->search;
    Map *reasons = &scope->reused.reasons;
    FileSelectionList files = scope->selection.files;
    if (reasons->count == 0) return;
    ImpactQuery query = {search->host, .workspace = search->workspace};
    for (size_t i = 0; i < files.count; i++) array_push(out, &query.files, files.items[i]->file);
    AffectedList more = bonds_follow(out, impact_bonds(out, query, reasons), reasons, search->root);
    for (size_t i = 0; i < more.count; i++)
        map_put(out, reasons, more.items[i].file->path, &more.items[i].reason);
}

// A file that a script runs twice is reused only if both runs are.
static void take_passes(Arena *out, Shelf *shelf, ScopePlan *scope, const RunRequest *request) {
    Reused *reused = &scope->reused;
    FileSelectionList *files = &scope->selection.files;
    Reuse *reuses = arena_new_array(out, Reuse, files->count + 1);
    for (size_t i = 0; i < files->count; i++) {
        const TestFile *file = files->items[i]->file;
        reuses[i].reason = why_it_must_run(out, scope, request, files->items[i]);
        if (!reuses[i].reason.len)
            reuses[i] = book_reuse(shelf_book(shelf, file->project), out, file->path);
        if (reuses[i].reason.len) map_put(out, &reused->reasons, file->path, &reuses[i].reason);
    }
    add_bound_files(out, scope);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (map_get(&reused->reasons, files->items[i]->file->path)) {
            files->items[kept++] = files->items[i];
            continue;
        }
        array_push(out, &reused->files, files->items[i]);
        array_push(out, &reused->outcomes, reuses[i].outcomes);
        const TestFile *file = files->items[i]->file;
        array_push(out, &reused->inputs,
                   verdict_inputs_of_recording(out, shelf_book(shelf, file->project), file->path,
                                               reuses[i].recording));
    }
    files->count = kept;
}

// A search stays on record when a file comes at a path that git ignores.
static bool is_left_out(Shelf *shelf, const ScopePlan *scope, const FileSelection *file,
                        const Map *found) {
    Str path = file->file->path;
    return !map_get(found, path) && !present_is_untracked(&shelf->present, path) &&
           !file->is_named && !file->doubt.len && file_search_covers(&scope->found->search, path) &&
           !workspace_settings_include(scope->search.workspace, path);
}

// Such a search finds only files that the scan has, and the project has none of those to run.
static bool is_needless(Arena *out, Shelf *shelf, ScopePlan *scope, const Project *project) {
    StrList paths = {0};
    if (!project->framework->runner->records_inputs || launch_is_held(&project->launch) ||
        !book_knows_search(shelf_book(shelf, project), out, &paths) || paths.count == 0)
        return false;
    Map found = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const TestFile *scanned = map_get(&scope->found->scanned, paths.items[i]);
        if (file_search_covers(&scope->found->search, paths.items[i]) &&
            (!scanned || scanned->project != project))
            return false;
        map_add_key(out, &found, paths.items[i]);
    }
    FileSelectionList *files = &scope->selection.files;
    FileSelectionList kept = {0};
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i]->file->project != project)
            array_push(out, &kept, files->items[i]);
        else if (scope->found->search.searchers.count > 1 ||
                 !is_left_out(shelf, scope, files->items[i], &found))
            return false;
    }
    *files = kept;
    return true;
}

static void drop_searches(Arena *out, Shelf *shelf, ScopePlan *scope) {
    FileSearch *search = &scope->found->search;
    size_t kept = 0;
    for (size_t i = 0; i < search->searchers.count; i++) {
        Searcher searcher = search->searchers.items[i];
        if (!is_needless(out, shelf, scope, searcher.project))
            search->searchers.items[kept++] = searcher;
    }
    search->searchers.count = kept;
}

void reused_take_from(Arena *out, ScopePlan *scope, const RunRequest *request) {
    Shelf *shelf = search_shelf(&scope->search, request);
    if (request->reuses_passes) take_passes(out, shelf, scope, request);
    bool is_narrowed = request->reuses_passes || request_names_changes(request);
    if (scope->found && is_narrowed) drop_searches(out, shelf, scope);
    // The books may have gained stamps, which spare the next run the reading of those files.
    shelf_save(shelf);
    search_close_shelf(&scope->search);
}

static void report_file(Arena *scratch, VerdictLog *log, Tally *tally, Str path,
                        TestOutcomeList outcomes) {
    Event queued = {.kind = EVENT_QUEUED, .path = path};
    for (size_t i = 0; i < outcomes.count; i++)
        array_push(scratch, &queued.ids, outcomes.items[i].id);
    tally_emit(tally, queued);
    for (size_t i = 0; i < outcomes.count; i++) {
        TestOutcome outcome = outcomes.items[i];
        TestId id = {0};
        (void)test_id_parse(scratch, outcome.id, &id);
        Event result = {.kind = EVENT_RESULT,
                        .id = outcome.id,
                        .path = path,
                        .titles = id.titles,
                        .line = outcome.line,
                        .project = outcome.project,
                        .status = outcome.status,
                        .is_cached = true,
                        .duration_ms = outcome.duration_ms};
        verdict_log_event(log, &result);
        tally_emit(tally, result);
    }
    Event end = {.kind = EVENT_FILE_END, .path = path};
    verdict_log_event(log, &end);
    tally_emit(tally, end);
}

void reused_report(const ScopePlan *scope, RunStamp run, Tally *tally) {
    const Reused *reused = &scope->reused;
    if (reused->files.count == 0) return;
    ScopedArena scratch = {0};
    Selection selection = {.files = reused->files};
    VerdictLog *log =
        verdict_log_new((LoggedRun){&scope->verdicts, &scope->search, &selection, .run = run});
    for (size_t i = 0; i < reused->files.count; i++, arena_reset(&scratch)) {
        Str path = reused->files.items[i]->file->path;
        report_file(&scratch, log, tally, path, reused->outcomes.items[i]);
        verdict_log_add_basis(log, path, BASIS_RECORDED, reused->inputs.items[i]);
    }
    verdict_log_close(log, true);
}
