#include "watch/test_set.h"

#include "base/path.h"
#include "discover/index.h"
#include "discover/observations.h"
#include "os/recorder.h"
#include "project/attaching.h"
#include "project/choice.h"
#include "project/searchers.h"
#include "recording/affected.h"
#include "watch/names.h"
#include "watch/postponing.h"

#include <stdlib.h>

// What one scan found.
typedef struct {
    Arena arena;
    TestFileList files; // without their tests
    Map by_path;
    Map postponed; // see postponing_find
} Scan;

struct TestSet {
    Arena arena;
    const System *system;
    WatchArea area;
    Recorder *configs; // what the workspace has read
    ImpactMemory memory;
    Workspace *workspace;
    Scan latest;
    uint64_t observed_files; // a digest of those that runs had found before that scan
    bool has_scanned;
};

static void close_workspace(TestSet *set) {
    workspace_delete(set->workspace);
    recorder_delete(set->configs);
}

static void open_workspace(TestSet *set) {
    close_workspace(set);
    set->configs = recorder_new(set->system->host);
    set->workspace = workspace_new(recorder_host(set->configs), set->area.folder);
    workspace_override(set->workspace, set->area.folder, set->area.settings);
}

TestSet *test_set_new(const System *system, WatchArea area) {
    TestSet *set = heap_alloc(sizeof(TestSet));
    Arena *arena = &set->arena;
    set->system = system;
    set->area.folder = str_copy(arena, area.folder);
    set->area.skips_steps = area.skips_steps;
    set->area.settings = str_copy(arena, area.settings);
    strlist_add_copies(arena, &set->area.paths, area.paths);
    set->area.parts = path_parts_copy(arena, area.parts);
    strlist_add_copies(arena, &set->area.extra_args, area.extra_args);
    return set;
}

void test_set_delete(TestSet *set) {
    close_workspace(set);
    impact_memory_free(&set->memory);
    arena_free(&set->latest.arena);
    arena_free(&set->arena);
    free(set);
}

Str test_set_root(TestSet *set) {
    if (!set->workspace) open_workspace(set);
    return workspace_root(set->workspace);
}

static ImpactQuery query_for(TestSet *set, StrList changed) {
    ImpactQuery query = {.host = set->system->host,
                         .memory = &set->memory,
                         .cache_folder = set->system->cache_folder,
                         .workspace = set->workspace,
                         .files = set->latest.files,
                         .changed = changed};
    return query;
}

// Every decision follows all imports, so asking about a file that does not exist fills the memory
// of imports before the first save needs it.
static void read_imports(TestSet *set) {
    ScopedArena scratch = {0};
    Str absent = path_child(&scratch, test_set_root(set), S("imported by nothing.js"));
    (void)impact_of(&scratch, query_for(set, (StrList){&absent, 1, 1}));
}

static void add_file(Scan *scan, Str path, const Project *project) {
    TestFile *file = arena_new(&scan->arena, TestFile);
    file->path = str_copy(&scan->arena, path);
    file->project = project;
    array_push(&scan->arena, &scan->files, file);
    map_put(&scan->arena, &scan->by_path, file->path, file);
}

// A named file that is not known to be a test is offered to the nearest framework.
static void add_offered(const TestSet *set, Scan *scan, Str path) {
    const Host *host = set->system->host;
    if (host->kind_of(host, path) != FILE_REGULAR) return;
    const Project *nearest =
        workspace_nearest(set->workspace, path, framework_imported_by(host, path));
    if (nearest) add_file(scan, path, nearest);
}

static bool is_watched(const TestSet *set, Str path) {
    return path_is_inside_any(path, set->area.paths) ||
           path_parts_match(set->area.parts, set->area.folder, path);
}

static void scan(TestSet *set, Arena *out, StrList *gone) {
    open_workspace(set);
    Index *index = index_new(set->system->host, set->workspace, PARSE_ON_DEMAND);
    index_use_cache(index, set->system->cache_folder);
    Scan latest = {0};
    StrList paths = {0};
    array_append(&latest.arena, &paths, set->area.paths);
    for (size_t i = 0; i < set->area.parts.count; i++)
        array_push(&latest.arena, &paths, set->area.parts.items[i].folder);
    ScanResult found = index_scan(index, paths);
    for (size_t i = 0; i < found.files.count; i++) {
        const TestFile *file = found.files.items[i];
        if (set->area.parts.count == 0 || is_watched(set, file->path))
            add_file(&latest, file->path, file->project);
    }
    for (size_t i = 0; i < found.rejected.count; i++)
        add_offered(set, &latest, found.rejected.items[i].where.path);
    index_delete(index);
    latest.postponed = postponing_find(&latest.arena, latest.files, set->area.paths);
    for (size_t i = 0; i < set->latest.files.count; i++) {
        Str path = set->latest.files.items[i]->path;
        if (!map_get(&latest.by_path, path)) array_push(out, gone, str_copy(out, path));
    }
    arena_free(&set->latest.arena);
    set->latest = latest;
}

static bool calls_for_scan(TestSet *set, const Change *change) {
    Str path = change->path;
    if (change->is_install || recorder_was_asked(set->configs, path)) return true;
    if (map_get(&set->latest.by_path, path)) return change->kind != CHANGE_EDITED;
    if (change->is_ignored) return false;
    if (change->kind != CHANGE_EDITED && name_is_setting(path)) return true;
    return change->kind != CHANGE_DELETED && is_watched(set, path) &&
           workspace_is_candidate(set->workspace, path);
}

static void mark_inputs(TestSet *set, ChangeList changes) {
    for (size_t i = 0; i < changes.count; i++) {
        Change *change = &changes.items[i];
        change->is_test |= map_get(&set->latest.by_path, change->path) != NULL;
        change->is_input |= change->is_test || recorder_was_asked(set->configs, change->path) ||
                            table_get(&set->memory.loaded, change->path);
    }
}

// A module that is created during a run, or is ignored, counts only if something imports it. That
// import led nowhere until now, so the imports must be read again.
static bool may_be_awaited(const Change *change) {
    bool is_module = path_is_source(change->path) || str_ends_with(change->path, S(".json"));
    return change->kind == CHANGE_CREATED && !change->is_input && is_module &&
           (change->run || change->is_ignored);
}

static bool have_runs_found_files(TestSet *set) {
    Arena scratch = {0};
    Observations store = observations_load(&scratch, set->system->cache_folder, test_set_root(set));
    uint64_t before = set->observed_files;
    set->observed_files = observed_files_digest(&store);
    arena_free(&scratch);
    return set->observed_files != before;
}

void test_set_take_in(TestSet *set, Arena *out, ChangeList changes, StrList *gone) {
    bool needs_scan = have_runs_found_files(set) || !set->has_scanned;
    bool needs_imports = needs_scan;
    mark_inputs(set, changes);
    for (size_t i = 0; i < changes.count; i++) {
        impact_memory_forget(&set->memory, changes.items[i].path);
        needs_scan = needs_scan || calls_for_scan(set, &changes.items[i]);
        needs_imports |= may_be_awaited(&changes.items[i]);
    }
    if (needs_scan) scan(set, out, gone);
    if (needs_imports) read_imports(set);
    set->has_scanned = true;
    mark_inputs(set, changes);
}

static DueFile due_file(const TestSet *set, Arena *out, const TestFile *file, Str reason) {
    return (DueFile){str_copy(out, file->path), reason,
                     .is_postponed = map_get(&set->latest.postponed, file->path) != NULL};
}

static Str first_word(Str path) {
    Str name = path_name(path);
    return str_cut(&name, '.');
}

// A test is likelier to break the fewer imports lie between it and the change, and the test that is
// named after a module is likelier than the module's other importers.
static uint32_t risk_of(const Affected *affected) {
    enum { LONGEST_CHAIN = 100 };
    if (affected->chain == 0 || affected->chain > LONGEST_CHAIN) return !affected->is_unsure;
    bool is_namesake = str_eq(first_word(affected->changed), first_word(affected->file->path));
    return (uint32_t)(2 * (LONGEST_CHAIN + 1 - affected->chain)) + (is_namesake ? 3 : 0);
}

// An end-to-end test's own files are itself, its config, and the helpers that only such tests use.
static bool is_own_change(const Affected *affected, const Map *shared) {
    Str changed = affected->changed;
    if (str_eq(changed, affected->file->project->launch.config)) return true;
    return affected->chain > 0 && !map_get(shared, changed);
}

void test_set_pick(TestSet *set, Arena *out, StrList changed, DueList *due) {
    Shelf shelf = shelf_new(set->system, set->workspace, set->area.extra_args);
    Impact impact = recorded_impact_of(
        out, &shelf,
        (RecordedQuery){query_for(set, changed), .awaits_steps = !set->area.skips_steps});
    shelf_free(&shelf);
    Map shared = {0};
    for (size_t i = 0; i < impact.affected.count; i++) {
        const Affected *affected = &impact.affected.items[i];
        if (affected->chain > 0 && !map_get(&set->latest.postponed, affected->file->path))
            map_add_key(out, &shared, affected->changed);
    }
    for (size_t i = 0; i < impact.affected.count; i++) {
        const Affected *affected = &impact.affected.items[i];
        DueFile file = due_file(set, out, affected->file, affected->reason);
        file.risk = file.is_postponed ? 0 : risk_of(affected);
        file.is_postponed &= !is_own_change(affected, &shared);
        array_push(out, due, file);
    }
}

void test_set_pick_all(TestSet *set, Arena *out, Str reason, StrList changed, DueList *due) {
    for (size_t i = 0; i < set->latest.files.count; i++) {
        DueFile file = due_file(set, out, set->latest.files.items[i], reason);
        file.is_postponed = file.is_postponed && !strlist_contains(changed, file.path);
        array_push(out, due, file);
    }
}

// A source that tests import is taken to feed only the steps of its own package.
static bool may_reach(const TestSet *set, Str changed, const Project *project) {
    const Launch *launch = &project->launch;
    bool is_inside = path_is_inside(changed, launch->cwd);
    bool is_imported = table_get(&set->memory.loaded, changed);
    if (project->framework == &framework_script) return is_inside || !is_imported;
    bool has_steps = launch->steps.count || (launch->script && launch->script->has_steps);
    if (!has_steps || set->area.skips_steps) return is_inside && !is_imported;
    return is_inside || !is_imported;
}

void test_set_pick_prepared(TestSet *set, Arena *out, StrList changed, DueList *due) {
    Map picked = {0};
    for (size_t i = 0; i < due->count; i++) map_add_key(out, &picked, due->items[i].path);
    for (size_t i = 0; i < set->latest.files.count; i++) {
        const TestFile *file = set->latest.files.items[i];
        if (!launch_reads_unseen(&file->project->launch, set->area.skips_steps)) continue;
        for (size_t j = 0; j < changed.count; j++) {
            if (!may_reach(set, changed.items[j], file->project) ||
                !map_add_key(out, &picked, file->path))
                continue;
            Str name = path_relative(out, test_set_root(set), changed.items[j]);
            Str reason = str_format(out, "%.*s changed, and its script may use it", STR_ARG(name));
            array_push(out, due, due_file(set, out, file, reason));
        }
    }
}

StrList test_set_take_folders(TestSet *set, Arena *out) {
    StrList folders = table_keys(out, &set->memory.new_folders);
    table_free(&set->memory.new_folders);
    return folders;
}
