#include "engine/usage_collector.h"

#include "engine/hidden_values.h"
#include "engine/verdict_inputs.h"
#include "recording/keeping.h"

#include <stdlib.h>

struct UsageCollector {
    Work work;
    WorkPool *pool;
    Arena arena; // the loop's
    const Search *search;
    const Plan *plan;
    const VerdictLog *log;
    int64_t started_at;
    Array(const Project *) projects;
    Array(ProcessUsage *) usages;
    bool is_busy;
    void (*done)(void *context);
    void *context;

    // The worker's.
    Shelf shelf;
    const Project *variables_owner;
    VariableList variables;
};

static StrList find_hidden_values(void *context, Arena *out, const Project *project,
                                  StrList names) {
    UsageCollector *collector = context;
    const Search *search = collector->search;
    if (collector->variables_owner != project)
        collector->variables = variables_of_launch(&collector->shelf.present.arena, search->system,
                                                   search->root, &project->launch);
    collector->variables_owner = project;
    return hidden_values_of_names(out, collector->variables, names);
}

static bool shows_value(void *context, const ProcessUsage *usage, const FileUsage *file) {
    ScopedArena scratch = {0};
    StrList values =
        find_hidden_values(context, &scratch, usage->project, file->usage.names[USE_VARIABLE]);
    for (size_t i = 0; values.count > 0 && i < file->outcomes.count; i++) {
        if (id_holds_value(&scratch, file->outcomes.items[i].id, values)) return true;
    }
    return false;
}

static void take_inputs(void *context, Book *book, Str path, const Recording *recording) {
    const UsageCollector *collector = context;
    ScopedArena scratch = {0};
    verdict_log_add_basis(collector->log, path, recording->gap.len ? BASIS_PART : BASIS_RECORDED,
                          verdict_inputs_of_recording(&scratch, book, path, recording));
}

static void store(Work *work) {
    UsageCollector *collector = (UsageCollector *)work;
    RunToKeep run = {collector->plan, collector->started_at,
                     shows_value,     {collector, find_hidden_values},
                     take_inputs,     collector};
    shelf_keep(&collector->shelf, run, collector->usages.items, collector->usages.count);
    shelf_save(&collector->shelf);
    shelf_free(&collector->shelf);
}

static void on_stored(Work *work) {
    UsageCollector *collector = (UsageCollector *)work;
    for (size_t i = 0; i < collector->usages.count; i++) usage_release(collector->usages.items[i]);
    collector->done(collector->context);
    arena_free(&collector->arena);
    free(collector);
}

static void store_if_due(UsageCollector *collector) {
    if (collector->is_busy || !collector->done) return;
    collector->work = (Work){.run = store, .done = on_stored};
    work_pool_submit(collector->pool, &collector->work, true);
}

// This runs while the frameworks start, so a file that comes after their search does not count as
// one that they have seen. The other answers would only delay the end of the run.
static void list_files(Work *work) {
    UsageCollector *collector = (UsageCollector *)work;
    Present *present = &collector->shelf.present;
    for (size_t i = 0; i < collector->projects.count; i++) {
        const Project *project = collector->projects.items[i];
        (void)present_answer(present, project, ASK_FILES, S(""), NULL);
        (void)present_answer(present, project, ASK_SHARED_FILES, S(""), NULL);
        (void)present_answer(present, project, ASK_PROGRAM, project->launch.runtime, NULL);
        (void)present_answer(present, project, ASK_PACKAGES, project->launch.cwd, NULL);
    }
    (void)present_answer(present, NULL, ASK_PACKAGES, present->root, NULL);
}

static void on_listed(Work *work) {
    UsageCollector *collector = (UsageCollector *)work;
    collector->is_busy = false;
    store_if_due(collector);
}

UsageCollector *usage_collector_new(const Search *search, const Plan *plan, int64_t started_at,
                                    WorkPool *pool, const VerdictLog *log) {
    Str wish = search->host->variable(search->host, search->arena, S("JTR_RECORD"));
    if (plan->options.collect_only || !search->system->cache_folder.len || str_is(wish, "0"))
        return NULL;
    UsageCollector *collector = heap_alloc(sizeof(UsageCollector));
    *collector = (UsageCollector){
        .work = {.run = list_files, .done = on_listed},
        .pool = pool,
        .search = search,
        .plan = plan,
        .log = log,
        .started_at = started_at,
        .is_busy = plan_fills_books(plan),
        .shelf = shelf_new(search->system, search->workspace, plan->options.extra_args)};
    for (size_t i = 0; i < plan->invocations.count; i++) {
        const Project *project = plan->invocations.items[i].project;
        const Runner *runner = project->framework->runner;
        if (runner && runner->records_inputs)
            array_push(&collector->arena, &collector->projects, project);
    }
    if (collector->projects.count == 0) {
        free(collector);
        return NULL;
    }
    if (collector->is_busy) work_pool_submit(pool, &collector->work, true);
    return collector;
}

void usage_collector_event(UsageCollector *collector, const Event *event) {
    if (event->kind != EVENT_USAGE || !event->usage->project->framework->runner->records_inputs)
        return;
    usage_keep(event->usage);
    array_push(&collector->arena, &collector->usages, event->usage);
}

void usage_collector_finish(UsageCollector *collector, void (*done)(void *context), void *context) {
    collector->done = done;
    collector->context = context;
    store_if_due(collector);
}
