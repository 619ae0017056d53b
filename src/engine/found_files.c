#include "engine/found_files.h"

#include "base/path.h"
#include "engine/changes.h"
#include "project/project_list.h"
#include "project/searchers.h"

static Arena *arena_of(const FoundFiles *found) {
    return found->scope.scan->arena;
}

static bool take_claim(FoundFiles *found, const Project *project, Str path) {
    Str key = str_format(arena_of(found), "%p %.*s", (const void *)project, STR_ARG(path));
    return map_add_key(arena_of(found), &found->claims, key);
}

// A fixture's file, or another runner's, runs only where `npm test` would run it.
static bool is_foreign(const FoundFiles *found, Str path) {
    const Search *scan = found->scope.scan;
    const Framework *imported = framework_imported_by(scan->host, path);
    return (imported && !imported->detection) ||
           workspace_walk_misses(scan->workspace, found->search.folders, path_parent(path));
}

static bool is_wanted(FoundFiles *found, const Searcher *searcher, Str path) {
    const Search *scan = found->scope.scan;
    const Project *project = searcher->project;
    if (found->scope.only_confirms || map_get(&found->scanned, path) ||
        exclusions_have_path(found->scope.exclusions, path) ||
        workspace_excludes(scan->workspace, path, project) ||
        (!searcher->script.len && is_foreign(found, path)))
        return false;
    bool is_own = search_shard_has_unpredicted(scan, found->scope.request->shard, project, path);
    found->has_others_files |= !is_own;
    return is_own;
}

static const FileSelection *select_new(FoundFiles *found, const Project *project, Str path) {
    Search *scan = found->scope.scan;
    const TestFile *file = search_read_unpredicted(scan, project, path);
    SelectionRequest request = {scan->root, .files = {&file, 1, 1}};
    FileSelectionList files =
        selection_without(scan->arena, request, found->scope.exclusions).selection.files;
    return files.count ? files.items[0] : NULL;
}

static bool share_script(const FoundFiles *found, const Searcher *searcher, const Project *other) {
    const Searcher *first = file_search_of(&found->search, other);
    return first && first->script.len && str_eq(first->script, searcher->script) &&
           other->framework == searcher->project->framework;
}

static const FileSelection *claim(void *context, const Searcher *searcher, Str path) {
    FoundFiles *found = context;
    Arena *arena = arena_of(found);
    const Project *project = searcher->project;
    if (!file_search_covers(&found->search, path) || !take_claim(found, project, path)) return NULL;
    const FileSelection *first = map_get(&found->selected, path);
    const FileSelection *file = NULL;
    if (first && share_script(found, searcher, first->file->project)) {
        file = file_selection_for(arena, first, project, true);
    } else if (first && !workspace_excludes(found->scope.scan->workspace, path, project)) {
        map_put(arena, &found->spare, first->file->path, (void *)searcher);
    } else if (!first && is_wanted(found, searcher, path)) {
        file = select_new(found, project, path);
        if (file) map_put(arena, &found->selected, file->file->path, (void *)file);
    }
    if (!file) return NULL;
    array_push(arena, &found->scope.selection->files, file);
    found->on_added(found->context, file);
    return file;
}

static StrList picked_folders(const Search *scan, const Scope *scope) {
    StrList folders = {0};
    if (scope->picks.count == 0) array_push(scan->arena, &folders, scope->folder);
    for (size_t i = 0; i < scope->picks.count; i++) {
        Str path = scope->picks.items[i].path;
        if (scan->host->kind_of(scan->host, path) == FILE_FOLDER)
            array_push(scan->arena, &folders, path);
    }
    return folders;
}

static bool is_narrowed(const FoundFiles *found) {
    const RunRequest *request = found->scope.request;
    const Exclusions *exclusions = found->scope.exclusions;
    return found->scope.only_confirms || request->name_pattern.len ||
           request_names_changes(request) || request->shard.count > 1 ||
           exclusions->tests.count > 0;
}

static Searcher searcher_for(const FoundFiles *found, SearchingProject searching) {
    const Project *project = searching.project;
    Str home = searching.script.len ? searching.script : project->launch.cwd;
    Searcher searcher = {project, .script = searching.script};
    searcher.is_whole = !is_narrowed(found) && file_search_covers(&found->search, home);
    for (size_t i = 0; searching.script.len && i < found->search.folders.count; i++)
        searcher.is_required |= path_is_inside(found->search.folders.items[i], home);
    searcher.is_required |=
        searching.caller.len && path_is_inside_any(searching.caller, found->search.folders);
    return searcher;
}

static bool needs_confirming(const Project *project) {
    const Runner *runner = project->framework->runner;
    return runner && runner->runs_any_file && project->problems.count > 0;
}

static bool has_file_to_confirm(const Search *scan) {
    for (size_t i = 0; i < scan->files.count; i++) {
        if (needs_confirming(scan->files.items[i]->project)) return true;
    }
    return false;
}

FoundFiles *found_files_new(FoundFilesScope scope) {
    Search *scan = scope.scan;
    Arena *arena = scan->arena;
    StrList folders = picked_folders(scan, scope.scope);
    if (folders.count == 0 || (scope.only_confirms && !has_file_to_confirm(scan))) return NULL;
    FoundFiles *found = arena_new(arena, FoundFiles);
    *found = (FoundFiles){scope, .search = {folders, .context = found, .claim = claim}};
    StrList paths = {0};
    for (size_t i = 0; i < scan->files.count; i++) {
        array_push(arena, &paths, scan->files.items[i]->path);
        map_put(arena, &found->scanned, array_last(&paths), (void *)scan->files.items[i]);
    }
    SearchingProjectList projects = workspace_searchers(scan->workspace, arena, folders, paths);
    for (size_t i = 0; i < projects.count; i++) {
        const Project *project = projects.items[i].project;
        const Runner *runner = project->framework->runner;
        Searcher searcher = searcher_for(found, projects.items[i]);
        if (runner && runner->finding != FINDS_NO_FILES && !project->launch.problem.code)
            array_push(arena, &found->search.searchers, searcher);
    }
    return found->search.searchers.count > 0 ? found : NULL;
}

// How many of a project's files the scan has, and what became of them.
typedef struct {
    size_t scanned;
    size_t excluded;
    size_t selected;
} FileCounts;

static FileCounts count_files(const FoundFiles *found, const Project *project) {
    TestFileList files = found->scope.scan->files;
    FileCounts counts = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i]->project != project) continue;
        counts.scanned++;
        counts.excluded += exclusions_have_path(found->scope.exclusions, files.items[i]->path);
        counts.selected += map_get(&found->selected, files.items[i]->path) != NULL;
    }
    return counts;
}

static bool is_worth_starting(const FoundFiles *found, const Searcher *searcher,
                              FileCounts counts) {
    const Project *project = searcher->project;
    const RunRequest *request = found->scope.request;
    if (project->framework->runner->finding == FINDS_AND_RUNS && request->shard.number > 1)
        return false;
    if (found->scope.only_confirms) return counts.selected > 0 && needs_confirming(project);
    if (counts.selected > 0) return true;
    if (project->framework->runner->finding == FINDS_AS_PREDICTED &&
        (counts.scanned > 0 || !searcher->is_whole))
        return false;
    // Under a debugger, each further process would wait for one of its own.
    if (request->options.debug.is_on && found->selected.count > 0) return false;
    return !exclusions_have_path(found->scope.exclusions, project->launch.cwd) &&
           (counts.scanned == 0 || counts.excluded < counts.scanned);
}

static void add_left_out(const FoundFiles *found, Searcher *searcher) {
    Arena *arena = arena_of(found);
    TestFileList files = found->scope.scan->files;
    for (size_t i = 0; i < files.count; i++)
        array_push(arena, &searcher->left_out, files.items[i]->path);
    PickList excluded = found->scope.scope->excluded;
    for (size_t i = 0; i < excluded.count; i++) {
        if (!excluded.items[i].line && !excluded.items[i].id.len)
            array_push(arena, &searcher->left_out, excluded.items[i].path);
    }
}

void found_files_open(FoundFiles *found) {
    Selection *selection = found->scope.selection;
    for (size_t i = 0; i < selection->files.count; i++) {
        FileSelection *file = (FileSelection *)selection->files.items[i];
        Str path = file->file->path;
        if (!map_get(&found->selected, path))
            map_put(arena_of(found), &found->selected, path, file);
        (void)take_claim(found, file->file->project, path);
        file->is_searched = !file->doubt.len && file_search_covers(&found->search, path) &&
                            !workspace_settings_include(found->scope.scan->workspace, path);
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->search.searchers.count; i++) {
        Searcher searcher = found->search.searchers.items[i];
        FileCounts counts = count_files(found, searcher.project);
        if (!is_worth_starting(found, &searcher, counts)) continue;
        searcher.is_whole &= counts.selected == counts.scanned;
        if (searcher.project->framework->runner->finding == FINDS_AND_RUNS)
            add_left_out(found, &searcher);
        found->search.searchers.items[kept++] = searcher;
    }
    found->search.searchers.count = kept;
    if (kept > 0) selection->search = &found->search;
}

void found_files_take_event(FoundFiles *found, const Event *event) {
    Arena *arena = arena_of(found);
    if (event->kind == EVENT_FILE_END)
        map_add_key(arena, &found->ended, str_copy(arena, event->path));
    if (event->kind == EVENT_FOUND && event->paths.count == 0)
        found->passes_empty |= event->searcher->is_required && event->searcher->is_whole;
}

Selection found_files_orphans(FoundFiles *found) {
    Arena *arena = arena_of(found);
    Selection orphans = *found->scope.selection;
    orphans.search = NULL;
    orphans.files = (FileSelectionList){0};
    for (size_t i = 0; i < found->scope.selection->files.count; i++) {
        const FileSelection *file = found->scope.selection->files.items[i];
        const Searcher *other = map_get(&found->spare, file->file->path);
        if (other && map_add_key(arena, &found->ended, file->file->path))
            array_push(arena, &orphans.files,
                       file_selection_for(arena, file, other->project, false));
    }
    return orphans;
}
