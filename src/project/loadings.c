#include "project/loadings.h"

#include "project/choice.h"

static FileLoading loading_of(const Setup *setup) {
    static const Loading unknown = {.is_partial = true};
    return (FileLoading){NULL, setup ? &setup->loading : &unknown,
                         setup ? &setup->owner->loading : &unknown,
                         setup ? setup->sets : (FileSetList){0}};
}

FileLoading workspace_project_loading(Workspace *workspace, const Project *project) {
    mutex_lock(workspace->lock);
    const Setup *setup = setup_of_project(workspace, project);
    workspace_unlock(workspace);
    return loading_of(setup);
}

FileLoadingList workspace_loadings(Workspace *workspace, Arena *out, Str path,
                                   const Project *project) {
    const Setup *setup = choice_make(workspace, out, path, project->framework).setup;
    FileLoading loading = loading_of(setup);
    FileLoadingList fitting = {0};
    FileLoadingList all = {0};
    for (size_t i = 0; setup && i < setup->sets.count; i++) {
        loading.own = setup->sets.items[i]->loading;
        array_push(out, &all, loading);
        if (file_sets_fit((FileSetList){&setup->sets.items[i], 1, 1}, path).kind == FIT_MATCH)
            array_push(out, &fitting, loading);
    }
    // Settings can make a file a test that no set has.
    if (!all.count) array_push(out, &all, loading);
    return fitting.count ? fitting : all;
}

bool workspace_shares_process(Workspace *workspace, const Project *project) {
    FileLoading loading = workspace_project_loading(workspace, project);
    bool shares = loading.config->shares_process;
    for (size_t i = 0; i < loading.sets.count; i++)
        shares |= loading.sets.items[i]->loading && loading.sets.items[i]->loading->shares_process;
    return shares;
}
