#include "recording/keeping.h"

#include "base/pack.h"
#include "base/path.h"
#include "recording/book_file.h"
#include "recording/results.h"
#include "tree/catalog.h"

// Several are kept for each file, so that going back to an earlier state finds its results.
enum { MOST_RECORDINGS = 4 };
// The inputs of more would take long to copy, so such a file is not reused.
enum { MOST_LEAVERS = 16 };

// The keeping of one process.
typedef struct {
    RunToKeep run;
    InputMaker *maker;
    Book *book;
    const ProcessUsage *usage;
    MadeInputs shared;
    Map whole;         // the paths of the files that ran whole
    bool may_skip_any; // a failure or an `.only` in one file may have skipped tests in another
} Keeper;

static bool is_reusable(const Recording *recording) {
    return !recording->gap.len && !recording->flaw.len;
}

// A recording replaces those for the same inputs, but only a verdict may displace a clean pass.
static void put_first(Book *book, RecordingList *list, Recording *latest) {
    latest->place = str_hash(book->present->root);
    latest->day = book_file_day();
    RecordingList kept = {0};
    array_push(book->arena, &kept, latest);
    for (size_t i = 0; i < list->count && kept.count < MOST_RECORDINGS; i++) {
        Recording *old = list->items[i];
        bool is_current = !recording_broken_input(book, old);
        if (is_reusable(old) ? !is_current || !is_reusable(latest) : !is_current && !old->gap.len)
            array_push(book->arena, &kept, old);
    }
    *list = kept;
    book->has_changed = true;
}

// A test that fails with the inputs that it once passed with is flaky.
static void doubt_passes(Book *book, const RecordingList *list) {
    for (size_t i = 0; i < list->count; i++) {
        Recording *old = list->items[i];
        if (!is_reusable(old) || recording_broken_input(book, old)) continue;
        old->flaw = S("failed");
        old->has_failed = book->has_changed = true;
    }
}

static bool ran_whole(const Keeper *keeper, const FileSelection *file) {
    const Plan *plan = keeper->run.plan;
    const Runner *runner = keeper->usage->project->framework->runner;
    return file->branches.count == 0 && !plan->selection->name_regex &&
           !arguments_have(plan->options.extra_args, runner->measuring.narrowing_flags);
}

static bool has_unmarked_skip(const TestFile *tree, const FileUsage *file) {
    ScopedArena scratch = {0};
    Catalog catalog = catalog_new(&scratch, (TestFileList){&tree, 1, 1});
    for (size_t i = 0; i < file->outcomes.count; i++) {
        if (file->outcomes.items[i].status != STATUS_SKIPPED) continue;
        const TestNode *node = catalog_node(&catalog, file->path, file->outcomes.items[i].id);
        if (!node || node->mode == MODE_NORMAL) return true;
    }
    return false;
}

// A version manager's shim may start another runtime tomorrow, and nothing would show it.
static bool was_started_by_shim(const Keeper *keeper) {
    Present *present = keeper->book->present;
    const Project *project = keeper->book->project;
    return keeper->usage->runtime.len &&
           present_answer(present, project, ASK_PROGRAM, keeper->usage->runtime, NULL) !=
               present_answer(present, project, ASK_PROGRAM, project->launch.runtime, NULL);
}

static Str flaw_of(const Keeper *keeper, const TestFile *tree, const FileUsage *file) {
    const Plan *plan = keeper->run.plan;
    const Runner *runner = keeper->usage->project->framework->runner;
    if (file->has_failure || file->has_error) return S("failed");
    if (keeper->usage->has_error) return S("was in a process that had an error");
    if (plan->options.update_snapshots ||
        arguments_have(plan->options.extra_args, runner->update_flags))
        return S("updated snapshots");
    if (plan_measures(plan, keeper->usage->project)) return S("measured coverage");
    if (was_started_by_shim(keeper)) return S("had a runtime that another program chose");
    if (keeper->may_skip_any && has_unmarked_skip(tree, file))
        return S("skipped tests, perhaps because of an .only or a failure");
    if (keeper->run.shows_value(keeper->run.context, keeper->usage, file))
        return S("had a variable's value in a title");
    return S("");
}

static bool is_among(TestFileList files, Str path) {
    for (size_t i = 0; i < files.count; i++) {
        if (str_eq(files.items[i]->path, path)) return true;
    }
    return false;
}

// Adds the files whose leftovers this one may have used. False if some are not among them.
static bool find_leavers(const Keeper *keeper, Arena *out, Str path, FileUsageList *leavers) {
    if (keeper->maker->wants_own_files_only) return true;
    BondList bonds = present_shared_files(keeper->book->present, keeper->usage->project)->bonds;
    bool is_complete = true;
    for (size_t i = 0; i < bonds.count; i++) {
        const Bond *bond = &bonds.items[i];
        if (!bond->needs_leaver || !is_among(bond->users, path)) continue;
        size_t count = 0;
        for (size_t j = 0; j < bond->leavers.count; j++) {
            Str other = bond->leavers.items[j]->path;
            FileUsage *usage = map_get(&keeper->usage->by_path, other);
            if (!usage || !map_get(&keeper->whole, other)) continue;
            count++;
            if (!bond->value.len || bond->needs_all_leavers) array_push(out, leavers, usage);
        }
        is_complete &= count >= (bond->needs_all_leavers ? bond->leavers.count : 1);
    }
    if (leavers->count <= MOST_LEAVERS) return is_complete;
    leavers->count = 0;
    return false;
}

static void keep_file(const Keeper *keeper, const FileSelection *selected) {
    const FileUsage *file = map_get(&keeper->usage->by_path, selected->file->path);
    if (!file) return;
    Book *book = keeper->book;
    RecordingList *list = book_recordings(book, file->path);
    bool has_failed = file->has_failure || file->has_error || keeper->usage->has_error;
    if (has_failed) doubt_passes(book, list);
    if (keeper->usage->was_cancelled) return;
    ScopedArena scratch = {0};
    FileUsageList leavers = {0};
    bool has_leavers = find_leavers(keeper, &scratch, file->path, &leavers);
    MadeInputs own =
        inputs_of_file(keeper->maker, book, keeper->usage, file, leavers, keeper->shared.set);
    Recording recording = {{own.set, keeper->shared.set},
                           .gap = own.gap.len ? own.gap : keeper->shared.gap,
                           .flaw = flaw_of(keeper, selected->file, file),
                           .has_failed = has_failed};
    if (!has_leavers && !recording.flaw.len)
        recording.flaw = S("may have depended on what other files leave in memory");
    keeper->run.on_inputs(keeper->run.context, book, file->path, &recording);
    if (!ran_whole(keeper, selected)) return;
    if (is_reusable(&recording)) recording.results = results_pack(book->arena, file->outcomes);
    put_first(book, list, arena_copy(book->arena, recording));
}

// ASK_FILES covers only what git sees inside the project's folder.
static void keep_search(const Keeper *keeper) {
    Book *book = keeper->book;
    StrList found = keeper->usage->found;
    if (!keeper->usage->has_searched || keeper->usage->has_error || keeper->shared.gap.len) return;
    StrBuf names = {.arena = book->arena};
    pack_number(&names, found.count);
    for (size_t i = 0; i < found.count; i++) {
        if (!path_is_inside(found.items[i], book->launch->cwd) ||
            present_is_untracked(book->present, found.items[i]))
            return;
        pack_text(&names, path_relative(book->arena, book->launch->cwd, found.items[i]));
    }
    InputSet *files = arena_new(book->arena, InputSet);
    array_push(book->arena, &files->inputs, book_input(book, book->arena, ASK_FILES, S("")));
    put_first(book, book_recordings(book, SEARCH_NAME),
              arena_copy(book->arena,
                         (Recording){{files, keeper->shared.set}, .results = strbuf_str(&names)}));
}

StrList search_recording_files(const Book *book, Arena *out, const Recording *recording) {
    Unpacker in = {.rest = recording->results};
    StrList paths = {0};
    for (size_t left = unpack_count(&in); left > 0; left--)
        array_push(out, &paths, path_resolve(out, book->launch->cwd, unpack_text(&in)));
    return paths;
}

static void keep_process(Keeper keeper) {
    FileSelectionList files = keeper.usage->selections;
    if (!keeper.usage->was_cancelled)
        keeper.shared = inputs_of_process(keeper.maker, keeper.book, keeper.usage);
    keeper.may_skip_any = keeper.usage->has_failure;
    ScopedArena scratch = {0};
    for (size_t i = 0; i < files.count; i++) {
        keeper.may_skip_any |= tests_have_only(files.items[i]->file->tests);
        if (ran_whole(&keeper, files.items[i]))
            map_add_key(&scratch, &keeper.whole, files.items[i]->file->path);
    }
    for (size_t i = 0; i < files.count; i++) keep_file(&keeper, files.items[i]);
    if (!keeper.usage->was_cancelled) keep_search(&keeper);
}

bool plan_fills_books(const Plan *plan) {
    const Selection *selection = plan->selection;
    for (size_t i = 0; !selection->name_regex && i < selection->files.count; i++) {
        if (selection->files.items[i]->branches.count == 0) return true;
    }
    return selection->search != NULL;
}

void shelf_keep(Shelf *shelf, RunToKeep run, ProcessUsage *const *usages, size_t count) {
    Present *present = &shelf->present;
    const Host *host = present->system->host;
    Disk disk = {.arena = &present->arena, .host = host, .root = present->root};
    InputMaker maker = {&present->arena,
                        {.disk = &disk, .ignore.host = host},
                        run.hidden_values,
                        .started_at = run.started_at,
                        .wants_own_files_only = !plan_fills_books(run.plan)};
    for (size_t i = 0; i < count; i++)
        keep_process(
            (Keeper){run, &maker, shelf_book(shelf, usages[i]->project), .usage = usages[i]});
    git_ignore_free(&maker.packages.ignore);
}
