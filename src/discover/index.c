#include "discover/index.h"

#include "discover/cache.h"
#include "discover/file.h"
#include "discover/imports.h"
#include "discover/observed_tree.h"
#include "discover/reading.h"
#include "os/cache.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

// A run of a few named files never waits for the cache to be read or written.
enum { FEWEST_CACHED_FILES = 32 };

struct Index {
    const Host *host;
    Workspace *workspace;
    ParseMode mode;
    Arena arena;
    size_t worker_count;
    Arena *results; // one for each worker
    Str cache_folder;
    bool leaves_packed;
    TreeCache *cache;          // which results borrow from
    Observations observations; // loaded by the first scan
    bool skips_observations;
};

Index *index_new(const Host *host, Workspace *workspace, ParseMode mode) {
    Arena arena = {0};
    Index *index = arena_new(&arena, Index);
    *index = (Index){host, workspace, mode, .worker_count = os_core_count()};
    index->results = arena_new_array(&arena, Arena, index->worker_count);
    index->arena = arena;
    return index;
}

void index_delete(Index *index) {
    if (!index) return;
    tree_cache_close(index->cache);
    // The cache is trimmed last, when no output waits for it and a run has added its files.
    if (index->cache_folder.len) cache_trim_if_due(index->host, index->cache_folder);
    for (size_t i = 0; i < index->worker_count; i++) arena_free(&index->results[i]);
    arena_free(&index->arena);
}

void index_use_cache(Index *index, Str cache_folder) {
    if (index->mode == PARSE_ON_DEMAND) index->cache_folder = str_copy(&index->arena, cache_folder);
}

void index_skip_observations(Index *index) {
    index->skips_observations = true;
}

void index_leave_packed(Index *index) {
    index->leaves_packed = true;
}

typedef struct {
    Str path;
    bool is_named; // by the user, who is told if it is not a test
    Discovery discovery;
    const CacheEntry *entry;
} Job;

// Each worker starts on its own range of the sorted jobs, because files near each other import the
// same modules and every worker has to read those for itself. Then it helps with the other ranges.
typedef struct {
    atomic_size_t next;
    size_t end;
} JobRange;

typedef struct {
    Index *index;
    Arena scratch;
    Array(Job) jobs;
    JobRange *ranges;
    size_t range_count;
    ListedHost *listed;
    StrList folders;
    WalkResult walked;
    TreeCache *cache; // NULL when this scan does without
    ScanResult result;
} Scan;

typedef struct {
    const Scan *scan;
    Workspace *workspace;
    Arena *results;
    Arena scratch;
    FactRecorder recorder;
    Sources *sources; // made when the first file has to be read
} Worker;

static void take_entry(Worker *worker, Job *job, const CacheEntry *entry, Assignment assignment) {
    job->entry = entry;
    if (entry->tree.len == 0) return;
    TestFile *file = arena_new(worker->results, TestFile);
    *file = (TestFile){entry->path, assignment.project, .packed = entry->tree};
    job->discovery.file =
        worker->scan->index->leaves_packed ? file : unpack_tree(worker->results, file);
}

static bool take_from_cache(Worker *worker, Job *job) {
    const CacheEntry *entry = tree_cache_find(worker->scan->cache, job->path);
    // The cache does not have the reason why a file is not a test.
    if (!entry || (job->is_named && entry->tree.len == 0)) return false;
    Assignment assignment =
        workspace_assign(worker->workspace, &worker->scratch, job->path, entry->imported);
    if (assignment_digest(&worker->scratch, worker->workspace, assignment) != entry->assignment)
        return false;
    take_entry(worker, job, entry, assignment);
    return true;
}

typedef struct {
    const Framework *imported;
    Assignment assignment;
    Discovery discovery;
} Findings;

// `inputs` is as the `dependencies` of discover_tests.
static Findings read_file(Worker *worker, Arena *out, Str path, Dependencies *inputs) {
    const Index *index = worker->scan->index;
    if (!worker->sources)
        worker->sources = sources_new(worker->scan->cache ? &worker->recorder.host
                                                          : listed_host_get(worker->scan->listed),
                                      index->mode);
    Arena *scratch = &worker->scratch;
    Source *source = source_read(worker->sources, scratch, path);
    Findings found = {.imported = imported_framework(worker->sources, source, scratch,
                                                     inputs ? &inputs->paths : NULL)};
    found.assignment = workspace_assign(worker->workspace, scratch, path, found.imported);
    found.discovery = discover_assigned(out, scratch, worker->sources, source, found.assignment,
                                        workspace_root(worker->workspace), inputs);
    return found;
}

static void add_to_cache(Worker *worker, Job *job) {
    Arena *scratch = &worker->scratch;
    Arena tree = {0}; // apart from `scratch`, whose size limits the evaluation
    Dependencies inputs = {0};
    Findings found = read_file(worker, &tree, job->path, &inputs);
    CacheEntry *entry = arena_new(worker->results, CacheEntry);
    entry->path = str_copy(worker->results, job->path);
    entry->imported = found.imported;
    entry->assignment = assignment_digest(scratch, worker->workspace, found.assignment);
    cache_entry_fill(entry, worker->results, scratch,
                     fact_recorder_take(&worker->recorder, scratch, inputs), found.discovery.file);
    job->discovery.reason = str_copy(worker->results, found.discovery.reason);
    take_entry(worker, job, entry, found.assignment);
    arena_free(&tree);
}

static Job *take_job(const Scan *scan, size_t worker) {
    for (size_t i = 0; i < scan->range_count; i++) {
        JobRange *range = &scan->ranges[(worker + i) % scan->range_count];
        size_t at = atomic_fetch_add(&range->next, 1);
        if (at < range->end) return &scan->jobs.items[at];
    }
    return NULL;
}

static void work(void *context, size_t number) {
    Scan *scan = context;
    Worker worker = {scan, scan->index->workspace, .results = &scan->index->results[number]};
    if (scan->cache) worker.recorder = fact_recorder_new(tree_cache_facts(scan->cache));
    for (Job *job; (job = take_job(scan, number));) {
        if (!scan->cache)
            job->discovery = read_file(&worker, worker.results, job->path, NULL).discovery;
        else if (!take_from_cache(&worker, job))
            add_to_cache(&worker, job);
        if (job->discovery.file)
            job->discovery.file = observed_tree_add(worker.results, &scan->index->observations,
                                                    scan->index->host, job->discovery.file);
        arena_reset(&worker.scratch);
        if (worker.sources) sources_trim(worker.sources);
    }
    arena_free(&worker.scratch);
    sources_delete(worker.sources);
    fact_recorder_free(&worker.recorder);
}

static int compare_jobs(const void *a, const void *b) {
    return str_compare(((const Job *)a)->path, ((const Job *)b)->path);
}

// Targets may overlap, so one file can have several jobs.
static void sort_and_merge_jobs(Scan *scan) {
    Job *jobs = scan->jobs.items;
    qsort(jobs, scan->jobs.count, sizeof(Job), compare_jobs);
    size_t last = 0;
    for (size_t i = 1; i < scan->jobs.count; i++) {
        if (str_eq(jobs[i].path, jobs[last].path))
            jobs[last].is_named |= jobs[i].is_named;
        else
            jobs[++last] = jobs[i];
    }
    scan->jobs.count = last + 1;
}

static bool may_open_cache(const Index *index) {
    return index->cache_folder.len > 0 && !index->cache;
}

static void open_cache(Scan *scan, size_t file_count) {
    Index *index = scan->index;
    scan->cache = index->cache = tree_cache_open(listed_host_get(scan->listed), index->cache_folder,
                                                 workspace_root(index->workspace), file_count);
}

static void walk(Scan *scan) {
    Index *index = scan->index;
    scan->walked = walk_folders(&index->arena, scan->listed, index->workspace, scan->folders);
}

// A scan of the whole workspace is sure to want the trees, so they are loaded during the walk.
static void walk_with_cache(void *context, size_t worker) {
    Scan *scan = context;
    if (worker > 0) {
        open_cache(scan, SIZE_MAX);
        return;
    }
    listed_host_use_cache(scan->listed, scan->index->cache_folder, scan->folders.items[0]);
    walk(scan);
}

static void find_jobs(Scan *scan, StrList paths) {
    Index *index = scan->index;
    for (size_t i = 0; i < paths.count; i++) {
        if (index->host->kind_of(index->host, paths.items[i]) == FILE_FOLDER)
            array_push(&scan->scratch, &scan->folders, paths.items[i]);
        else
            array_push(&scan->scratch, &scan->jobs, (Job){paths.items[i], .is_named = true});
    }
    if (may_open_cache(index) && scan->folders.count == 1 &&
        str_eq(scan->folders.items[0], workspace_root(index->workspace)))
        os_run_workers(2, walk_with_cache, scan);
    else
        walk(scan);
    scan->result.problems = scan->walked.problems;
    for (size_t i = 0; i < scan->walked.candidates.count; i++)
        array_push(&scan->scratch, &scan->jobs, (Job){.path = scan->walked.candidates.items[i]});
}

static void save_cache(Scan *scan, StrList paths) {
    CacheEntryList found = {0};
    for (size_t i = 0; i < scan->jobs.count; i++)
        array_push(&scan->scratch, &found, scan->jobs.items[i].entry);
    tree_cache_save(scan->cache, paths, found);
}

static void do_jobs(Scan *scan, StrList paths) {
    Index *index = scan->index;
    sort_and_merge_jobs(scan);
    size_t count = scan->jobs.count;
    if (may_open_cache(index) && (scan->folders.count > 0 || count >= FEWEST_CACHED_FILES))
        open_cache(scan, count);
    size_t workers = count < index->worker_count ? count : index->worker_count;
    scan->range_count = workers;
    scan->ranges = arena_new_array(&scan->scratch, JobRange, workers);
    for (size_t i = 0; i < workers; i++)
        scan->ranges[i] = (JobRange){count * i / workers, count * (i + 1) / workers};
    os_run_workers(workers, work, scan);
    if (scan->cache) save_cache(scan, paths);
}

void index_load_observations(Index *index) {
    if (index->skips_observations || index->observations.path.len > 0) return;
    index->observations =
        observations_load(&index->arena, index->cache_folder, workspace_root(index->workspace));
    observed_files_add(&index->observations, index->host, index->workspace);
}

ScanResult index_scan(Index *index, StrList paths) {
    index_load_observations(index);
    Scan scan = {.index = index, .listed = listed_host_new(index->host, index->worker_count)};
    find_jobs(&scan, paths);
    if (scan.jobs.count > 0) do_jobs(&scan, paths);
    for (size_t i = 0; i < scan.jobs.count; i++) {
        const Job *job = &scan.jobs.items[i];
        if (job->discovery.file) {
            array_push(&index->arena, &scan.result.files, job->discovery.file);
        } else if (job->is_named) {
            Error error = {
                ERROR_USAGE, job->discovery.reason, {.path = str_copy(&index->arena, job->path)}};
            array_push(&index->arena, &scan.result.rejected, error);
        }
    }
    listed_host_delete(scan.listed);
    arena_free(&scan.scratch);
    return scan.result;
}

const TestFile *index_add_observed(Index *index, const TestFile *file) {
    return observed_tree_add(&index->arena, &index->observations, index->host, file);
}

const Framework *framework_imported_by(const Host *host, Str path) {
    Arena scratch = {0};
    Sources *sources = sources_new(host, PARSE_ON_DEMAND);
    const Framework *imported =
        imported_framework(sources, source_read(sources, &scratch, path), NULL, NULL);
    sources_delete(sources);
    arena_free(&scratch);
    return imported;
}
