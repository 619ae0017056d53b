#include "engine/watch_order.h"

#include "engine/failed.h"
#include "framework/runner.h"
#include "project/loadings.h"

// A leading file costs a further start of its framework, which a short run would not make up for.
// Recorded durations leave out the loading of a file, so that is estimated.
enum { LONG_RUN_MS = 600, FILE_MS = 200, SHARING_FILE_MS = 10 };

#define RISK_OF_FAILED UINT32_MAX

typedef struct {
    const FileSelection *file;
    uint32_t risk;
    double duration_ms;
    size_t place;
} Candidate;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->risk != b->risk) return a->risk > b->risk ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static Candidate candidate_of(const FileSelection *file, const WatchOrder *order,
                              const VerdictStore *store) {
    ScopedArena scratch = {0};
    Str path = file->file->path;
    FileVerdicts verdicts = verdict_slot_read(&scratch, verdict_store_slot(&scratch, store, path));
    const DueFile *due = array_search(order->files, &path, str_compare_keys);
    const Runner *runner = file->file->project->framework->runner;
    // A framework that cannot tell its files' coverage apart runs them all in one process.
    bool shares = runner && runner->measuring.needs_process_per_file;
    Candidate candidate = {file, .duration_ms = shares ? SHARING_FILE_MS : FILE_MS};
    if (due) candidate.risk = due->risk;
    if (file_has_failed(&verdicts)) candidate.risk = RISK_OF_FAILED;
    for (size_t i = 0; i < verdicts.tests.count; i++)
        candidate.duration_ms += verdicts.tests.items[i].duration_ms;
    return candidate;
}

// A verdict in a shared process can depend on the files before it, so those files stay together.
static void level_risks(Workspace *workspace, Candidate *candidates, size_t count) {
    ScopedArena scratch = {0};
    Map highest = {0};
    uint32_t **risks = arena_new_array(&scratch, uint32_t *, count);
    for (size_t i = 0; i < count; i++) {
        const Project *project = candidates[i].file->file->project;
        if (!workspace_shares_process(workspace, project)) continue;
        Str key = {(const char *)&project, sizeof(const Project *)};
        risks[i] = map_add(&scratch, &highest, key, sizeof(uint32_t));
        if (candidates[i].risk > *risks[i]) *risks[i] = candidates[i].risk;
    }
    for (size_t i = 0; i < count; i++) {
        if (risks[i]) candidates[i].risk = *risks[i];
    }
}

size_t watch_order_files(Arena *out, Workspace *workspace, Selection *selection,
                         const WatchOrder *order, const VerdictStore *store) {
    if (selection->files.count < 2) return 0;
    Array(Candidate) candidates = {0};
    for (size_t i = 0; i < selection->files.count; i++) {
        array_push(out, &candidates, candidate_of(selection->files.items[i], order, store));
        array_last(&candidates).place = i;
    }
    level_risks(workspace, candidates.items, candidates.count);
    array_sort(candidates, compare_candidates);
    size_t failed = 0;
    double rest_ms = 0;
    selection->files = (FileSelectionList){0};
    for (size_t i = 0; i < candidates.count; i++) {
        array_push(out, &selection->files, candidates.items[i].file);
        failed += candidates.items[i].risk == RISK_OF_FAILED;
        if (i > 0) rest_ms += candidates.items[i].duration_ms;
    }
    if (failed > 0) return failed;
    return candidates.items[0].risk > candidates.items[1].risk && rest_ms >= LONG_RUN_MS;
}
