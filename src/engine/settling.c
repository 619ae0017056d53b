#include "engine/settling.h"

#include "engine/verdict_inputs.h"
#include "os/files.h"
#include "run/names.h"

// A run that has given a file no verdict for this long has been killed.
static const int64_t LONGEST_RUN_NS = 24LL * 3600 * 1000000000;

uint32_t listing_of(TestList nodes) {
    uint32_t sum = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->kind == KIND_TEST) sum += (uint32_t)str_hash(nodes.items[i]->id);
        sum += listing_of(nodes.items[i]->children);
    }
    return sum;
}

static bool has_left_tree(const Verdict *verdict, const CatalogFile *file) {
    return verdict->listing && !map_get(&file->nodes, verdict->id);
}

void verdicts_follow_tree(FileVerdicts *verdicts, const CatalogFile *file) {
    ScopedArena scratch = {0};
    VerdictList *tests = &verdicts->tests;
    uint32_t listing = listing_of(file->file->tests);
    uint32_t with_deleted = listing;
    Map deleted = {0};
    for (size_t i = 0; i < tests->count; i++) {
        const Verdict *verdict = &tests->items[i];
        if (status_is_failure(verdict->status) && has_left_tree(verdict, file) &&
            map_add_key(&scratch, &deleted, verdict->id))
            with_deleted += (uint32_t)str_hash(verdict->id);
    }
    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++) {
        Verdict verdict = tests->items[i];
        if (!has_left_tree(&verdict, file)) {
            if (map_get(&file->nodes, verdict.id)) verdict.listing = listing;
            tests->items[kept++] = verdict;
        } else if (status_is_failure(verdict.status) && verdict.listing != with_deleted &&
                   !verdicts->whole_failed) {
            verdicts->whole_failed = verdict.run;
        }
    }
    tests->count = kept;
}

bool selection_has_verdict(Arena *scratch, const Selection *selection, const FileSelection *file,
                           const CatalogFile *tree, const Verdict *verdict) {
    if (verdict->id.len == 0) return file->branches.count == 0 && !selection->name_regex;
    if (!selection_name_fits(selection, scratch, verdict->titles)) return false;
    const TestNode *node = map_get(&tree->nodes, verdict->id);
    if (node || file->branches.count == 0) return selection_covers(file, node);
    for (size_t i = 0; i < file->branches.count; i++) {
        if (title_path_leads_to(file->branches.items[i].titles, verdict->titles)) return true;
    }
    return false;
}

typedef struct {
    FileRun run;
    int64_t now;
    Settled result;
} Settling;

// What a run that began later has written is not this one's to drop. A time in the future is from
// before the clock was set back.
static bool is_earlier(const Settling *settling, RunStamp stamp) {
    return stamp < settling->run.run || stamp > settling->now;
}

// Whether the run was asked for all the tests around this one, whatever their titles.
static bool ran_its_surroundings(FileRun run, StrList titles) {
    if (run.selection->name_regex) return false;
    for (size_t i = 0; i < run.file->branches.count; i++) {
        const Branch *branch = &run.file->branches.items[i];
        if ((branch->has_wildcard || branch->titles.count < titles.count) &&
            title_path_leads_to(branch->titles, titles))
            return true;
    }
    return run.file->branches.count == 0;
}

// Drops the earlier errors if the whole file ran. Returns whether this run has had one.
static bool settle_errors(const Settling *settling, FileVerdicts *verdicts) {
    bool is_whole = ran_its_surroundings(settling->run, (StrList){0});
    if (is_whole && is_earlier(settling, verdicts->whole_failed)) verdicts->whole_failed = 0;
    bool has_error = false;
    size_t kept = 0;
    for (size_t i = 0; i < verdicts->errors.count; i++) {
        Verdict error = verdicts->errors.items[i];
        has_error |= error.run == settling->run.run;
        if (!is_whole || !is_earlier(settling, error.run)) verdicts->errors.items[kept++] = error;
    }
    verdicts->errors.count = kept;
    return has_error;
}

static void drop_unreported(Settling *settling, Arena *arena, FileVerdicts *verdicts,
                            const CatalogFile *tree) {
    FileRun run = settling->run;
    VerdictList *tests = &verdicts->tests;
    Map reported = {0};
    for (size_t i = 0; i < tests->count; i++) {
        if (tests->items[i].run == run.run) map_add_key(arena, &reported, tests->items[i].id);
    }
    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++) {
        Verdict verdict = tests->items[i];
        bool is_in_other_project = map_get(&reported, verdict.id) != NULL;
        bool is_passed_over =
            run.may_skip_tests && !is_in_other_project && map_get(&tree->nodes, verdict.id);
        if (!is_earlier(settling, verdict.run) || verdict.spared_by == run.run || is_passed_over ||
            (is_in_other_project && run.may_skip_projects) ||
            !selection_has_verdict(arena, run.selection, run.file, tree, &verdict)) {
            tests->items[kept++] = verdict;
        } else if (status_is_failure(verdict.status) && !is_in_other_project &&
                   !ran_its_surroundings(run, verdict.titles)) {
            verdicts->whole_failed = verdict.run;
            settling->result.has_lost_failure = true;
        }
    }
    tests->count = kept;
}

static Str key_of(const RunStamp *run) {
    return (Str){(const char *)run, sizeof(*run)};
}

static void settle_bases(Settling *settling, Arena *arena, FileVerdicts *verdicts) {
    Map runs = {0};
    const VerdictList lists[] = {verdicts->tests, verdicts->errors};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++)
            map_add_key(arena, &runs, key_of(&lists[i].items[j].run));
    }
    RunStamp own = settling->run.run;
    settling->result.lacks_basis = map_get(&runs, key_of(&own)) != NULL;
    FileVerdicts kept = {0};
    for (size_t i = 0; i < verdicts->bases.count; i++) {
        Basis basis = verdicts->bases.items[i];
        bool is_used = map_get(&runs, key_of(&basis.run)) != NULL;
        if (basis.run == own) settling->result.lacks_basis = false;
        if (is_used || basis.run == own || settling->now - basis.run > LONGEST_RUN_NS)
            basis.is_awaited = false;
        if ((is_used || basis.is_awaited) && basis_counts(verdicts, &basis))
            array_push(arena, &kept.bases, basis);
    }
    verdicts->bases = kept.bases;
}

// Whether the framework may have passed over all of the file, as under its own `--shard`.
static bool is_left_out(FileRun run, const FileVerdicts *verdicts) {
    for (size_t i = 0; i < verdicts->tests.count; i++) {
        const Verdict *verdict = &verdicts->tests.items[i];
        if (verdict->run == run.run || verdict->spared_by == run.run) return false;
    }
    for (size_t i = 0; i < verdicts->errors.count; i++) {
        if (verdicts->errors.items[i].run == run.run) return false;
    }
    return run.may_skip_tests && run.file->branches.count == 0;
}

static bool settle(void *context, Arena *arena, FileVerdicts *verdicts) {
    Settling *settling = context;
    settling->now = files_now();
    Catalog catalog = {.arena = arena};
    catalog_add(&catalog, settling->run.file->file);
    const CatalogFile *tree = catalog_file(&catalog, verdicts->path);
    // A later run has seen a newer tree than this one has.
    bool is_latest = true;
    for (size_t i = 0; i < verdicts->tests.count; i++) {
        RunStamp run = verdicts->tests.items[i].run;
        is_latest &= run == settling->run.run || is_earlier(settling, run);
    }
    if (is_latest) verdicts_follow_tree(verdicts, tree);
    if (settling->run.is_complete && !is_left_out(settling->run, verdicts) &&
        !settle_errors(settling, verdicts))
        drop_unreported(settling, arena, verdicts, tree);
    settle_bases(settling, arena, verdicts);
    return true;
}

Settled settle_file(const VerdictStore *store, FileRun run) {
    Settling settling = {.run = run};
    verdict_store_update(store, run.file->file->path, settle, &settling);
    return settling.result;
}
