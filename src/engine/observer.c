#include "engine/observer.h"

#include "base/path.h"
#include "discover/inputs.h"
#include "discover/locator.h"
#include "engine/hidden_values.h"
#include "os/files.h"
#include "project/observed.h"
#include "tree/catalog.h"

#include <stdlib.h>

typedef struct {
    const FileSelection *selection;
    ObservedTestList tests; // those that the tree lacks
    Map ids;                // of those
    bool has_ended;
    bool has_error;
} FileLog;

typedef struct {
    const Project *project;
    StrList paths; // the files that it found and that were not predicted
    Map found;     // the same
    Map sought;    // the remembered files that it would have found, if they were still its own
} ProjectLog;

struct Observer {
    Work work;
    Arena arena;
    const Search *search;
    const Selection *selection;
    int64_t started_at;
    bool learns_files; // the user's arguments may change which files a framework finds
    Catalog scanned;
    Catalog catalog; // of the files that run
    Array(ProjectLog) projects;
    Array(FileLog *) logs;
    Map logs_by_path;
    void (*done)(void *context);
    void *context;

    // The worker's.
    Observations store;
    InputFinder finder;
    const Project *variables_owner;
    VariableList variables;
    bool has_changed;
};

void observer_add_file(Observer *observer, const FileSelection *file) {
    Arena *arena = &observer->arena;
    if (map_get(&observer->logs_by_path, file->file->path)) return;
    FileLog *log = arena_new(arena, FileLog);
    log->selection = file;
    array_push(arena, &observer->logs, log);
    map_put(arena, &observer->logs_by_path, file->file->path, log);
    catalog_add(&observer->catalog, file->file);
}

Observer *observer_new(const Search *search, const Plan *plan, int64_t started_at,
                       bool is_partial) {
    Observer *observer = heap_alloc(sizeof(Observer));
    *observer = (Observer){.search = search,
                           .selection = plan->selection,
                           .started_at = started_at,
                           .learns_files = plan->options.extra_args.count == 0 && !is_partial,
                           .catalog = catalog_new(&observer->arena, (TestFileList){0})};
    observer->scanned = catalog_new(&observer->arena, search->files);
    for (size_t i = 0; i < plan->selection->files.count; i++)
        observer_add_file(observer, plan->selection->files.items[i]);
    return observer;
}

static ProjectLog *log_of_project(Observer *observer, const Project *project) {
    for (size_t i = 0; i < observer->projects.count; i++) {
        if (observer->projects.items[i].project == project) return &observer->projects.items[i];
    }
    array_push(&observer->arena, &observer->projects, (ProjectLog){.project = project});
    return &array_last(&observer->projects);
}

static void add_unpredicted(Observer *observer, const Project *project, Str path) {
    ProjectLog *log = log_of_project(observer, project);
    path = str_copy(&observer->arena, path);
    if (map_add_key(&observer->arena, &log->found, path))
        array_push(&observer->arena, &log->paths, path);
}

static void take_search(Observer *observer, const Event *event) {
    const Project *project = event->searcher->project;
    for (size_t i = 0; i < event->paths.count; i++) {
        Str path = event->paths.items[i];
        const CatalogFile *scanned = map_get(&observer->scanned.files, path);
        if ((!scanned || scanned->file->is_observed) &&
            file_search_covers(observer->selection->search, path))
            add_unpredicted(observer, project, path);
    }
    for (size_t i = 0; i < observer->search->files.count; i++) {
        const TestFile *file = observer->search->files.items[i];
        // A narrowed search need not have looked for the files that were not picked.
        bool was_sought = event->searcher->is_whole || map_get(&observer->logs_by_path, file->path);
        if (file->is_observed && file->project == project && was_sought &&
            file_search_covers(observer->selection->search, file->path))
            map_add_key(&observer->arena, &log_of_project(observer, project)->sought, file->path);
    }
}

void observer_event(Observer *observer, const Event *event) {
    Arena *arena = &observer->arena;
    if (event->kind == EVENT_FOUND && observer->learns_files) take_search(observer, event);
    FileLog *log = map_get(&observer->logs_by_path, event->path);
    if (!log) return;
    log->has_ended |= event->kind == EVENT_FILE_END;
    // What is predicted from a running script's command is still unknown to a listing.
    const Project *project = log->selection->file->project;
    if (event->kind == EVENT_FILE_END && project->launch.is_observed && observer->learns_files &&
        !log->selection->doubt.len)
        add_unpredicted(observer, project, event->path);
    log->has_error |= event->kind == EVENT_ERROR;
    if (event->kind != EVENT_RESULT && (event->kind != EVENT_DECLARED || event->is_suite)) return;
    if (catalog_node(&observer->catalog, event->path, event->id) || map_get(&log->ids, event->id))
        return;
    array_push(arena, &log->tests, (ObservedTest){str_copy(arena, event->id), .line = event->line});
    map_add_key(arena, &log->ids, array_last(&log->tests).id);
}

// A file that could not load says nothing about the tests that it has.
static bool has_news(const FileLog *log) {
    if (!log->has_ended) return false;
    return log->tests.count > 0 || (log->selection->file->with_observed && !log->has_error);
}

// Whether the run would have reported the test, had the file declared it.
static bool was_asked_for(Observer *observer, const FileSelection *file, Str id) {
    TestId parsed;
    if (!test_id_parse(&observer->arena, id, &parsed)) return true;
    if (!selection_name_fits(observer->selection, &observer->arena, parsed.titles)) return false;
    for (size_t i = 0; i < file->branches.count; i++) {
        const Branch *branch = &file->branches.items[i];
        bool is_around = branch->has_wildcard || branch->titles.count < parsed.titles.count;
        if (is_around ? title_path_leads_to(branch->titles, parsed.titles) : str_eq(branch->id, id))
            return true;
    }
    return file->branches.count == 0;
}

// The tests of earlier runs that this one has not disproved, in their order, and then the new ones.
static ObservedTestList combine(Observer *observer, const FileLog *log, ObservedTestList known) {
    Arena *arena = &observer->arena;
    if (log->selection->branches.count == 0 && !observer->selection->name_regex) return log->tests;
    ObservedTestList tests = {0};
    Map kept = {0};
    for (size_t i = 0; i < known.count; i++) {
        Str id = known.items[i].id;
        if (!map_get(&log->ids, id) && was_asked_for(observer, log->selection, id)) continue;
        array_push(arena, &tests, known.items[i]);
        map_add_key(arena, &kept, id);
    }
    for (size_t i = 0; i < log->tests.count; i++) {
        if (!map_get(&kept, log->tests.items[i].id)) array_push(arena, &tests, log->tests.items[i]);
    }
    return tests;
}

static VariableList variables_of(Observer *observer, const Project *project) {
    const Search *search = observer->search;
    if (observer->variables_owner != project)
        observer->variables =
            variables_of_launch(&observer->arena, search->system, search->root, &project->launch);
    observer->variables_owner = project;
    return observer->variables;
}

static ObservedTestList without_values(Arena *out, ObservedTestList tests, StrList values) {
    ObservedTestList kept = {0};
    for (size_t i = 0; i < tests.count; i++) {
        if (!id_holds_value(out, tests.items[i].id, values)) array_push(out, &kept, tests.items[i]);
    }
    return kept;
}

// What the run found may then be true of an older text.
static bool were_edited_since_start(const Observer *observer, StrList paths) {
    int64_t now = files_now();
    for (size_t i = 0; i < paths.count; i++) {
        int64_t changed_at = file_facts(paths.items[i]).changed_at;
        if (changed_at > observer->started_at && changed_at <= now) return true;
    }
    return false;
}

// The manifest stands for the versions of the libraries.
static Str pack_inputs(Observer *observer, const Project *project, FoundInputs found) {
    Arena *arena = &observer->arena;
    array_append(arena, &found.data, found.modules);
    array_push(arena, &found.data, path_child(arena, project->launch.cwd, S("package.json")));
    return inputs_pack(arena, found.data);
}

static void put(Observer *observer, Map *map, Observation observation) {
    observer->has_changed |= observation.body.len > 0 || map_get(map, observation.key);
    map_remove(map, observation.key);
    if (observation.body.len == 0) return;
    Observation *copy = arena_new(&observer->arena, Observation);
    *copy = observation;
    map_put(&observer->arena, map, copy->key, copy);
}

static bool have_same_ids(ObservedTestList a, ObservedTestList b) {
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        if (!str_eq(a.items[i].id, b.items[i].id)) return false;
    }
    return a.count == b.count;
}

static void update_tests(Observer *observer, const FileLog *log) {
    Arena *arena = &observer->arena;
    const Host *host = observer->search->host;
    const TestFile *file = log->selection->file;
    Str path = file->path;
    ObservedTestList known = observed_tests_of(arena, &observer->store, host, file);
    ObservedTestList tests = combine(observer, log, known);
    if (have_same_ids(tests, known)) return;
    FoundInputs found =
        input_finder_find(&observer->finder, (StrList){&path, 1, 1}, file->project->launch.cwd);
    VariableList variables = variables_of(observer, file->project);
    tests =
        without_values(arena, tests, hidden_values(&observer->finder, variables, found.modules));
    if (have_same_ids(tests, known)) return;
    Arena syntax = {0};
    locate_tests(&syntax, source_read(observer->finder.sources, &syntax, path), file, tests);
    Observation observation = {path, observed_tests_digest(host, file),
                               pack_inputs(observer, file->project, found),
                               observed_tests_pack(arena, tests)};
    arena_free(&syntax);
    if (!were_edited_since_start(observer, found.modules))
        put(observer, &observer->store.tests, observation);
}

static void update_files(Observer *observer, ProjectLog *log) {
    Arena *arena = &observer->arena;
    ProjectOrigin origin = workspace_origin_of(observer->search->workspace, arena, log->project);
    const Observation *old = map_get(&observer->store.files, origin.name);
    if (old && !inputs_hold(old->inputs)) old = NULL;
    StrList known = old ? observed_files_of(arena, old) : (StrList){0};
    for (size_t i = 0; i < known.count; i++) {
        Str path = known.items[i];
        if (!map_get(&log->found, path) && !map_get(&log->sought, path) && file_facts(path).exists)
            array_push(arena, &log->paths, path);
    }
    strlist_sort(log->paths);
    Str body = observed_files_pack(arena, log->paths);
    if (origin.name.len == 0 || (old && str_eq(body, old->body))) return;
    FoundInputs found =
        input_finder_find(&observer->finder, origin.inputs, log->project->launch.cwd);
    // The folders that a config names hold its tests, and a new one there must not cost the others.
    StrList named = found.data;
    found.data = (StrList){0};
    for (size_t i = 0; i < named.count; i++) {
        const Host *host = observer->search->host;
        if (host->kind_of(host, named.items[i]) == FILE_REGULAR)
            array_push(arena, &found.data, named.items[i]);
    }
    Observation observation = {origin.name, 0, pack_inputs(observer, log->project, found), body};
    if (!were_edited_since_start(observer, found.modules))
        put(observer, &observer->store.files, observation);
}

static void forget_deleted_files(Observer *observer) {
    Map *tests = &observer->store.tests;
    StrList gone = {0};
    for (size_t i = 0; i < tests->capacity; i++) {
        if (tests->slots[i].hash && !file_facts(tests->slots[i].key).exists)
            array_push(&observer->arena, &gone, tests->slots[i].key);
    }
    for (size_t i = 0; i < gone.count; i++) map_remove(tests, gone.items[i]);
}

// The store is read only now, to keep what another run has written in the meantime.
static void update_store(Work *work) {
    Observer *observer = (Observer *)work;
    const Search *search = observer->search;
    observer->store =
        observations_load(&observer->arena, search->system->cache_folder, search->root);
    observer->finder =
        (InputFinder){&observer->arena, search->host, sources_new(search->host, PARSE_ON_DEMAND),
                      .root = search->root};
    for (size_t i = 0; i < observer->logs.count; i++) {
        if (has_news(observer->logs.items[i])) update_tests(observer, observer->logs.items[i]);
    }
    for (size_t i = 0; i < observer->projects.count; i++)
        update_files(observer, &observer->projects.items[i]);
    sources_delete(observer->finder.sources);
    if (!observer->has_changed) return;
    forget_deleted_files(observer);
    observations_save(&observer->store, search->host);
}

static void on_updated(Work *work) {
    Observer *observer = (Observer *)work;
    observer->done(observer->context);
    arena_free(&observer->arena);
    free(observer);
}

void observer_finish(Observer *observer, WorkPool *pool, void (*done)(void *context),
                     void *context) {
    observer->work = (Work){.run = update_store, .done = on_updated};
    observer->done = done;
    observer->context = context;
    bool is_due = observer->projects.count > 0;
    for (size_t i = 0; i < observer->logs.count; i++) is_due |= has_news(observer->logs.items[i]);
    if (is_due && observer->search->system->cache_folder.len > 0)
        work_pool_submit(pool, &observer->work, true);
    else
        on_updated(&observer->work);
}
