// A config in a folder such as e2e/ may name files outside that folder.
#include "base/path.h"
#include "project/choice.h"

// A root with more subfolders than this is probably a list of packages. Reading them all would
// make running one file slow.
enum { MOST_FOLDERS = 32 };

static StrList subfolders(Workspace *workspace, Arena *out, Str path) {
    StrList paths = {0};
    FolderResult listing = workspace->host->read_folder(workspace->host, out, path);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (entry.kind != FILE_FOLDER || entry.is_link) continue;
        if (paths.count == MOST_FOLDERS) return (StrList){0};
        Str child = path_child(out, path, entry.name);
        if (!workspace_skips_folder(workspace, child)) array_push(out, &paths, child);
    }
    return paths;
}

// Needs the workspace's lock.
static SetupList *setups_in(Workspace *workspace, StrList paths) {
    SetupList *setups = arena_new(&workspace->arena, SetupList);
    for (size_t i = 0; i < paths.count; i++) {
        Folder *folder = folder_get(workspace, paths.items[i]);
        if (folder_has(workspace, folder, ".git")) continue;
        setups_prepare(workspace, folder);
        for (size_t j = 0; j < folder->setups.count; j++) {
            Setup *setup = folder->setups.items[j];
            if (setup->folder == folder && setup->sign <= SIGN_CONFIG &&
                setup->start.framework->api)
                array_push(&workspace->arena, setups, setup);
        }
    }
    return setups;
}

SetupList neighbours_of(Workspace *workspace, const Folder *folder) {
    while (!folder->manifest && folder->outer && folder->outer->is_listed) folder = folder->outer;
    if (!folder->is_listed) return (SetupList){0};
    mutex_lock(workspace->lock);
    SetupList *setups = map_get(&workspace->neighbours, folder->path);
    workspace_unlock(workspace);
    if (setups) return *setups;

    Arena scratch = {0};
    StrList paths = subfolders(workspace, &scratch, folder->path);
    mutex_lock(workspace->lock);
    setups = setups_in(workspace, paths);
    map_put(&workspace->arena, &workspace->neighbours, folder->path, setups);
    workspace_unlock(workspace);
    arena_free(&scratch);
    return *setups;
}
