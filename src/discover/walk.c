#include "discover/walk.h"

#include "base/path.h"
#include "os/thread.h"

#include <stdatomic.h>

// Listing fewer folders than this takes less time than starting a thread.
enum { FOLDERS_PER_WORKER = 8 };

// Links are not followed: frameworks report real paths, and a link's target is found where it is.
static FolderFinds finds_in(Arena *out, Arena *scratch, Workspace *workspace, Str folder,
                            FolderResult listing) {
    FolderFinds finds = {.error = {listing.error.code, str_copy(out, listing.error.message),
                                   .where.path = str_copy(out, folder)}};
    workspace_take_listing(workspace, folder, &listing);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (entry.is_link || str_is(entry.name, "node_modules")) continue;
        Str path = path_child(scratch, folder, entry.name);
        if (entry.kind != FILE_FOLDER) {
            if (workspace_is_candidate(workspace, path))
                array_push(out, &finds.candidates, str_copy(out, path));
        } else if (!workspace_skips_folder(workspace, path)) {
            array_push(out, &finds.subfolders, str_copy(out, path));
        }
    }
    return finds;
}

FolderFinds index_list_folder(Arena *out, const Host *host, Workspace *workspace, Str folder) {
    Arena scratch = {0};
    FolderFinds finds =
        finds_in(out, &scratch, workspace, folder, host->read_folder(host, &scratch, folder));
    arena_free(&scratch);
    return finds;
}

// The folders at one depth.
typedef struct {
    ListedHost *listed;
    Workspace *workspace;
    StrList folders;
    FolderFinds *finds; // for each folder
    Arena *arenas;      // for each worker
    atomic_size_t next;
} Level;

static void list_folders(void *context, size_t worker) {
    Level *level = context;
    Arena scratch = {0};
    for (size_t at; (at = atomic_fetch_add(&level->next, 1)) < level->folders.count;) {
        Str folder = level->folders.items[at];
        level->finds[at] = finds_in(&level->arenas[worker], &scratch, level->workspace, folder,
                                    listed_host_list(level->listed, worker, folder));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

WalkResult walk_folders(Arena *out, ListedHost *listed, Workspace *workspace, StrList folders) {
    WalkResult result = {0};
    if (folders.count == 0) return result;
    Arena scratch = {0};
    for (size_t i = 0; i < folders.count; i++) workspace_name_folder(workspace, folders.items[i]);
    size_t cores = listed_host_worker_count(listed);
    Arena *arenas = arena_new_array(&scratch, Arena, cores);
    while (folders.count > 0) {
        Level level = {listed, workspace, folders,
                       arena_new_array(&scratch, FolderFinds, folders.count), .arenas = arenas};
        size_t workers = folders.count / FOLDERS_PER_WORKER;
        if (workers > 1)
            os_run_workers(workers < cores ? workers : cores, list_folders, &level);
        else
            list_folders(&level, 0);
        folders = (StrList){0};
        for (size_t i = 0; i < level.folders.count; i++) {
            strlist_add_copies(out, &result.candidates, level.finds[i].candidates);
            if (level.finds[i].error.code)
                array_push(out, &result.problems, error_copy(out, level.finds[i].error));
            array_append(&scratch, &folders, level.finds[i].subfolders);
        }
    }
    for (size_t i = 0; i < cores; i++) arena_free(&arenas[i]);
    arena_free(&scratch);
    return result;
}
