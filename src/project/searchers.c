#include "project/searchers.h"

#include "base/path.h"
#include "framework/runner.h"
#include "project/choice.h"
#include "project/choosing.h"
#include "project/fixtures.h"
#include "project/package_filters.h"

#include <stdlib.h>

typedef Array(const Folder *) FolderList;

static bool has_main_script(const Folder *folder) {
    for (size_t i = 0; i < folder->setups.count; i++) {
        const Setup *setup = folder->setups.items[i];
        if (setup->folder == folder && setup->owner == setup && setup->start.is_main) return true;
    }
    return false;
}

// `npm test` in a folder runs the nearest script, so the folders above that one do not count.
static bool is_in_or_around(Workspace *workspace, const Folder *folder, StrList paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (path_is_inside(folder->path, paths.items[i])) return true;
        if (!path_is_inside(paths.items[i], folder->path)) continue;
        const Folder *around = map_get(&workspace->folders, paths.items[i]);
        while (around && around != folder && !has_main_script(around)) around = around->outer;
        if (around == folder) return true;
    }
    return false;
}

static int compare_folders(const void *a, const void *b) {
    return str_compare((*(const Folder *const *)a)->path, (*(const Folder *const *)b)->path);
}

static FolderList folders_with_setups(Workspace *workspace, Arena *out, StrList paths) {
    FolderList folders = {0};
    for (size_t i = 0; i < workspace->folders.capacity; i++) {
        const MapSlot *slot = &workspace->folders.slots[i];
        const Folder *folder = slot->hash ? slot->value : NULL;
        if (folder && folder->setups.count && is_in_or_around(workspace, folder, paths))
            array_push(out, &folders, folder);
    }
    if (folders.count) qsort(folders.items, folders.count, sizeof *folders.items, compare_folders);
    return folders;
}

static bool fits_any(const Setup *setup, StrList files) {
    for (size_t i = 0; i < files.count; i++) {
        if (file_sets_fit(setup->sets, files.items[i]).kind == FIT_MATCH) return true;
    }
    return false;
}

// Scripts for watching, debugging or releasing repeat the config and the files of another script.
static bool is_duplicate(Arena *scratch, const Setup *setup, SetupList others, StrList files) {
    const Start *start = &setup->start;
    if (setup->has_file || start->is_main) return false;
    // A config that could not be read may choose other files by a variable.
    if (setup->problems.count && start->environment.added.count) return false;
    for (size_t i = 0; i < others.count; i++) {
        const Setup *other = others.items[i];
        if (other->start.framework != start->framework || !str_eq(other->config, setup->config) ||
            !str_eq(other->start.part, start->part) ||
            (!setup->config.len && !str_eq(other->start.cwd, start->cwd)))
            continue;
        if (str_eq(str_join(scratch, other->start.arguments, S("\n")),
                   str_join(scratch, start->arguments, S("\n"))) ||
            fits_any(setup, files))
            return true;
    }
    return false;
}

static bool settings_allow_search(Workspace *workspace, Overrides overrides, const Setup *setup) {
    const Framework *framework = setup->start.framework;
    const Framework *forced = overrides_framework(overrides);
    return !overrides_exclusion(overrides, setup->folder->path) &&
           !overrides_find(overrides, "include") && (!forced || forced == framework) &&
           !strlist_contains(overrides_strings(&workspace->scratch, overrides, "disable"),
                             str_from(framework->name));
}

// A search that starts servers is not made in a subfolder where a known config has no file.
static bool would_set_up_in_vain(const Setup *setup, StrList folders) {
    const Runner *runner = setup->start.framework->runner;
    return runner && runner->sets_up_before_search && !setup->has_file && !setup->problems.count &&
           !path_is_inside_any(setup->folder->path, folders);
}

// A framework fails if it is asked for a project that its config lacks.
static bool is_chosen(const Workspace *workspace, const Setup *setup) {
    return choosing_has(workspace, setup) &&
           (setup->has_file || setup->problems.count ||
            !choosing_passes_projects(workspace, setup->start.framework, setup->folder));
}

static void add_setups(Workspace *workspace, Arena *out, const Folder *folder, StrList folders,
                       StrList files, SetupList *setups) {
    Overrides overrides = overrides_for(out, folder, folder->path);
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->folder != folder || setup->owner != setup || setup->sign > SIGN_CONFIG ||
            !setup->start.framework->api || !settings_allow_search(workspace, overrides, setup))
            continue;
        setup = overrides_apply(workspace, overrides, setup);
        if (!setup->skips_config && is_chosen(workspace, setup) &&
            !would_set_up_in_vain(setup, folders) &&
            !is_duplicate(&workspace->scratch, setup, *setups, files))
            array_push(out, setups, setup);
    }
}

static Str sure_caller(Workspace *workspace, const Setup *setup) {
    if (!setup->start.caller) return S("");
    HandOver command = *setup->start.caller;
    command.is_exact = true;
    return filter_verdict(workspace, command, setup->folder) == FILTER_SELECTS ? command.home->path
                                                                               : S("");
}

static SearchingProject searching_project(Workspace *workspace, Setup *setup) {
    return (SearchingProject){setup_project(workspace, setup),
                              setup->start.is_main ? setup->folder->path : S(""),
                              sure_caller(workspace, setup)};
}

bool workspace_walk_misses(Workspace *workspace, StrList folders, Str folder) {
    for (; path_is_inside_any(folder, folders) && !strlist_contains(folders, folder);
         folder = path_parent(folder)) {
        if (workspace_skips_folder(workspace, folder)) return true;
    }
    return false;
}

SearchingProjectList workspace_searchers(Workspace *workspace, Arena *out, StrList folders,
                                         StrList files) {
    for (size_t i = 0; i < folders.count; i++) (void)workspace_prepare(workspace, folders.items[i]);
    mutex_lock(workspace->lock);
    FolderList known = folders_with_setups(workspace, out, folders);
    workspace_unlock(workspace);
    // A fixture's folder is known too, if a named file or a neighbour has needed it.
    FolderList homes = {0};
    for (size_t i = 0; i < known.count; i++) {
        if (!workspace_walk_misses(workspace, folders, known.items[i]->path))
            array_push(out, &homes, known.items[i]);
    }
    mutex_lock(workspace->lock);
    workspace_unlock(workspace);
    FolderList real_homes = {0};
    for (size_t i = 0; i < homes.count; i++) {
        if (!fixture_around(workspace, homes.items[i]->path).len)
            array_push(out, &real_homes, homes.items[i]);
    }
    mutex_lock(workspace->lock);
    SetupList setups = {0};
    for (size_t i = 0; i < real_homes.count; i++)
        add_setups(workspace, out, real_homes.items[i], folders, files, &setups);
    SearchingProjectList projects = {0};
    for (size_t i = 0; i < setups.count; i++)
        array_push(out, &projects, searching_project(workspace, setups.items[i]));
    workspace_unlock(workspace);
    return projects;
}

// Adds the starts of the folder's "test" script, other than `own`, whose framework runs the file.
static void add_main_projects(Workspace *workspace, Arena *out, const Folder *folder,
                              const Setup *own, Str path, SearchingProjectList *projects) {
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup == own || setup->folder != folder || setup->owner != setup ||
            !setup->start.is_main || setup->start.framework != own->start.framework ||
            setup->problems.count || file_sets_fit(setup->sets, path).kind != FIT_MATCH)
            continue;
        setup = overrides_apply(workspace, overrides_for(&workspace->scratch, folder, path), setup);
        if (setup != own) array_push(out, projects, searching_project(workspace, setup));
    }
}

SearchingProjectList workspace_repeaters(Workspace *workspace, Arena *out, const Project *project,
                                         Str path) {
    SearchingProjectList projects = {0};
    mutex_lock(workspace->lock);
    const Setup *own = setup_of_project(workspace, project);
    if (own && own->start.is_main)
        add_main_projects(workspace, out, own->folder, own, path, &projects);
    workspace_unlock(workspace);
    return projects;
}

SearchingProjectList workspace_outer_tests(Workspace *workspace, Arena *out, const Project *project,
                                           Str path) {
    SearchingProjectList projects = {0};
    mutex_lock(workspace->lock);
    const Setup *own = setup_of_project(workspace, project);
    for (const Folder *folder = own ? own->folder->outer : NULL; folder; folder = folder->outer)
        add_main_projects(workspace, out, folder, own, path, &projects);
    workspace_unlock(workspace);
    return projects;
}

bool workspace_settings_include(Workspace *workspace, Str path) {
    Arena scratch = {0};
    Overrides overrides =
        overrides_for(&scratch, workspace_prepare(workspace, path_parent(path)), path);
    bool is_included = overrides_find(overrides, "include") || overrides_framework(overrides);
    arena_free(&scratch);
    return is_included;
}

// A config that could not be read in full is the likeliest to take a file that none is seen to.
static Setup *prefer_uncertain(Setup *nearest) {
    const SetupList *setups = &nearest->folder->setups;
    for (size_t i = 0; !nearest->problems.count && i < setups->count; i++) {
        Setup *setup = setups->items[i];
        if (setup->start.framework == nearest->start.framework && setup->problems.count)
            return setup;
    }
    return nearest;
}

// A runtime reads only its own languages, but a config can teach a framework any other.
static Setup *nearest_for_other_language(Arena *scratch, const Folder *folder, Str path) {
    Overrides overrides = overrides_for(scratch, folder, path);
    for (; folder && !overrides_exclusion(overrides, path); folder = folder->outer) {
        for (size_t i = 0; i < folder->setups.count; i++) {
            Setup *setup = folder->setups.items[i];
            if (setup->config.len && !setup->start.framework->detection->is_built_in) return setup;
        }
    }
    return NULL;
}

const Project *workspace_nearest(Workspace *workspace, Str path, const Framework *imported) {
    Arena scratch = {0};
    Choice choice = choice_make(workspace, &scratch, path, imported);
    const Folder *folder = workspace_prepare(workspace, path_parent(path));
    Setup *setup =
        path_is_source(path) ? choice.setup : nearest_for_other_language(&scratch, folder, path);
    const Project *project = NULL;
    if (setup && setup->start.framework->api && choosing_has(workspace, setup)) {
        mutex_lock(workspace->lock);
        Setup *likeliest = prefer_uncertain(setup);
        if (likeliest != choice.setup)
            likeliest = overrides_apply(workspace, choice.overrides, likeliest);
        project = setup_project(workspace, likeliest);
        workspace_unlock(workspace);
    }
    arena_free(&scratch);
    return project;
}
