#include "discover/index.h"

#include "base/path.h"
#include "discover/file.h"
#include "discover/imports.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

struct Index {
    const Host *host;
    Workspace *workspace;
    ParseMode mode;
    Arena arena;
    size_t worker_count;
    Arena *results; // one for each worker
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
    for (size_t i = 0; i < index->worker_count; i++) arena_free(&index->results[i]);
    Arena arena = index->arena;
    arena_free(&arena);
}

typedef struct {
    Str path;
    bool is_named; // by the user, who is told if it is not a test
    Discovery discovery;
} Job;

typedef struct {
    Index *index;
    Arena scratch;
    Array(Job) jobs;
    atomic_size_t next_job;
    ScanResult result;
} Scan;

static void add_job(Scan *scan, Str path, bool is_named) {
    array_push(&scan->scratch, &scan->jobs,
               (Job){str_copy(&scan->scratch, path), .is_named = is_named});
}

// Links are not followed: frameworks report real paths, and a link's target is found where it is.
FolderFinds index_list_folder(Arena *out, const Host *host, Workspace *workspace, Str folder) {
    FolderResult listing = host->read_folder(host, out, folder);
    FolderFinds finds = {.error = listing.error};
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (entry.is_link || str_is(entry.name, "node_modules")) continue;
        Str path = path_child(out, folder, entry.name);
        if (entry.kind != FILE_FOLDER) {
            if (workspace_is_candidate(workspace, path)) array_push(out, &finds.candidates, path);
        } else if (!workspace_skips_folder(workspace, path)) {
            array_push(out, &finds.subfolders, path);
        }
    }
    return finds;
}

static void walk(Scan *scan, Str folder) {
    Index *index = scan->index;
    Arena arena = {0};
    FolderFinds finds = index_list_folder(&arena, index->host, index->workspace, folder);
    if (finds.error.code) {
        Error error = {finds.error.code,
                       str_copy(&index->arena, finds.error.message),
                       {.path = str_copy(&index->arena, folder)}};
        array_push(&index->arena, &scan->result.problems, error);
    }
    for (size_t i = 0; i < finds.candidates.count; i++)
        add_job(scan, finds.candidates.items[i], false);
    for (size_t i = 0; i < finds.subfolders.count; i++) walk(scan, finds.subfolders.items[i]);
    arena_free(&arena);
}

static Discovery discover_file(Arena *out, Arena *scratch, Workspace *workspace, Sources *sources,
                               Str path) {
    Source *source = source_read(sources, scratch, path);
    Assignment assignment =
        workspace_assign(workspace, scratch, path, imported_framework(sources, source));
    return discover_assigned(out, scratch, sources, source, assignment, workspace_root(workspace),
                             NULL);
}

static void work(void *context, size_t worker) {
    Scan *scan = context;
    Index *index = scan->index;
    Sources *sources = sources_new(index->host, index->mode);
    Arena scratch = {0};
    for (size_t at; (at = atomic_fetch_add(&scan->next_job, 1)) < scan->jobs.count;) {
        Job *job = &scan->jobs.items[at];
        job->discovery =
            discover_file(&index->results[worker], &scratch, index->workspace, sources, job->path);
        arena_reset(&scratch);
        sources_trim(sources);
    }
    arena_free(&scratch);
    sources_delete(sources);
}

static int compare_jobs(const void *a, const void *b) {
    return str_compare(((const Job *)a)->path, ((const Job *)b)->path);
}

// Targets may overlap.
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

ScanResult index_scan(Index *index, StrList paths) {
    Scan scan = {.index = index};
    for (size_t i = 0; i < paths.count; i++) {
        if (index->host->kind_of(index->host, paths.items[i]) == FILE_FOLDER)
            walk(&scan, paths.items[i]);
        else
            add_job(&scan, paths.items[i], true);
    }
    if (scan.jobs.count > 0) {
        sort_and_merge_jobs(&scan);
        os_run_workers(scan.jobs.count < index->worker_count ? scan.jobs.count
                                                             : index->worker_count,
                       work, &scan);
    }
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
    arena_free(&scan.scratch);
    return scan.result;
}

const Framework *framework_imported_by(const Host *host, Str path) {
    Arena scratch = {0};
    Sources *sources = sources_new(host, PARSE_ON_DEMAND);
    const Framework *imported = imported_framework(sources, source_read(sources, &scratch, path));
    sources_delete(sources);
    arena_free(&scratch);
    return imported;
}
