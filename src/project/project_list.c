#include "project/project_list.h"

#include "base/path.h"
#include "project/choice.h"
#include "project/choosing.h"
#include "project/fixtures.h"

#include <stdlib.h>

static bool is_turned_off(Arena *scratch, Overrides overrides, Str path,
                          const Framework *framework) {
    const Framework *forced = overrides_framework(overrides);
    return overrides_exclusion(overrides, path) || (forced && forced != framework) ||
           strlist_contains(overrides_strings(scratch, overrides, "disable"),
                            str_from(framework->name));
}

// Only the "test" script, or a start inside it, may run the files of a fixture. Those of a runner
// that jtr does not drive are likewise left to that script.
static bool is_for_others(const Workspace *workspace, Choice choice, const Project *project,
                          Str fixture, bool is_off_by_name) {
    const Setup *setup = setup_of_project(workspace, project);
    if (!setup) return false;
    if (is_off_by_name && setup->sign == SIGN_CONFIG) return true;
    bool is_foreign =
        (fixture.len && !path_is_inside(setup->folder->path, fixture)) ||
        (choice.setup && choice.fit.kind == FIT_MATCH && !choice.setup->start.framework->api);
    if (is_foreign && !setup->start.is_main) return true;
    const Folder *nearest = choice.setup ? choice.setup->owner->folder : setup->folder;
    return setup->sign != SIGN_SCRIPT && nearest != setup->folder &&
           path_is_inside(nearest->path, setup->folder->path);
}

bool workspace_excludes(Workspace *workspace, Str path, const Project *project) {
    Arena scratch = {0};
    const Framework *framework = project->framework;
    Choice choice = choice_make(workspace, &scratch, path, NULL);
    Overrides overrides = choice.overrides;
    const Rule *include = overrides_find(overrides, "include");
    bool is_off = is_turned_off(&scratch, overrides, path, framework) ||
                  (include && !patterns_match(include->include, path));
    Str fixture = fixture_around(workspace, path_parent(path));
    mutex_lock(workspace->lock);
    is_off |= is_for_others(workspace, choice, project, fixture,
                            choice_excludes_by_name(&scratch, choice, path));
    workspace_unlock(workspace);
    arena_free(&scratch);
    return is_off;
}

// Gives a Project to each script and config of the folder that has got no file.
static void launch_setups(Workspace *workspace, const Folder *folder) {
    mutex_lock(workspace->lock);
    Overrides overrides = overrides_for(&workspace->scratch, folder, folder->path);
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        const Framework *framework = setup->start.framework;
        if (setup->owner == setup && setup->sign <= SIGN_CONFIG && !setup->has_file &&
            framework->api && choosing_has(workspace, setup) &&
            !is_turned_off(&workspace->scratch, overrides, folder->path, framework))
            setup_project(workspace, overrides_apply(workspace, overrides, setup));
    }
    workspace_unlock(workspace);
}

static void launch_below(Workspace *workspace, Str path) {
    launch_setups(workspace, workspace_prepare(workspace, path));
    Arena scratch = {0};
    FolderResult listing = workspace->host->read_folder(workspace->host, &scratch, path);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (entry.kind != FILE_FOLDER || entry.is_link) continue;
        Str child = path_child(&scratch, path, entry.name);
        if (!workspace_skips_folder(workspace, child)) launch_below(workspace, child);
    }
    arena_free(&scratch);
}

static int compare_projects(const void *a, const void *b) {
    const FoundProject *one = a;
    const FoundProject *other = b;
    int order = str_compare(one->project->launch.cwd, other->project->launch.cwd);
    if (!order) order = strcmp(one->project->framework->name, other->project->framework->name);
    return order ? order : str_compare(one->origin, other->origin);
}

static bool roots_reach(const FileSet *set, Str path) {
    for (size_t i = 0; i < set->roots.count; i++) {
        if (path_is_inside(set->roots.items[i].base, path)) return true;
    }
    return set->roots.count == 0 || patterns_match(set->roots, path);
}

// A script or config around a path that got none of its files is started only in doubt: its config
// has unknown values, or no other has a file there either.
static bool may_have_files_in(const Setup *setup, Str path, bool has_files) {
    if (setup->has_file || path_is_inside(setup->folder->path, path) ||
        (setup->config.len && path_is_inside(setup->config, path)))
        return true;
    bool is_reached = setup->sets.count == 0;
    for (size_t i = 0; i < setup->sets.count; i++)
        is_reached |= roots_reach(setup->sets.items[i], path);
    return is_reached && (setup->problems.count || !has_files);
}

FoundProjectList workspace_projects(Workspace *workspace, Arena *out, StrList paths) {
    for (size_t i = 0; i < paths.count; i++) {
        Str path = paths.items[i];
        bool is_folder = workspace->host->kind_of(workspace->host, path) == FILE_FOLDER;
        if (is_folder) launch_below(workspace, path);
        for (const Folder *around =
                 workspace_prepare(workspace, is_folder ? path : path_parent(path));
             around; around = around->outer)
            launch_setups(workspace, around);
    }
    mutex_lock(workspace->lock);
    bool has_files = false;
    for (size_t i = 0; i < workspace->launched.count; i++)
        has_files |= workspace->launched.items[i]->has_file;
    FoundProjectList projects = {0};
    for (size_t i = 0; i < workspace->launched.count; i++) {
        const Setup *setup = workspace->launched.items[i];
        bool is_asked = false;
        for (size_t j = 0; j < paths.count; j++)
            is_asked |= may_have_files_in(setup, paths.items[j], has_files);
        if (!is_asked) continue;
        array_push(out, &projects,
                   (FoundProject){setup->project, setup->evidence,
                                  start_shell_arguments(workspace, out, &setup->start),
                                  setup->start.options});
    }
    workspace_unlock(workspace);
    if (projects.count)
        qsort(projects.items, projects.count, sizeof *projects.items, compare_projects);
    return projects;
}
