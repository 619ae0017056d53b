// Chooses the folders to watch.
#include "base/path.h"
#include "discover/live/state.h"

void live_watch_folder(LiveIndex *index, Str folder) {
    const LiveObserver *observer = &index->options.observer;
    if (!index->watch || !path_is_inside(folder, workspace_root(index->workspace)) ||
        folder_watch_has(index->watch, folder))
        return;
    if (folder_watch_add(index->watch, folder) == WATCHING_IS_SPENT)
        observer->on_watches_exhausted(observer->context);
    else if (!path_is_root(folder))
        live_watch_folder(index, path_parent(folder));
}

void live_watch_folders(LiveIndex *index, StrList folders) {
    for (size_t i = 0; index->watch && i < folders.count; i++) {
        if (!git_ignores(&index->ignore, workspace_root(index->workspace), folders.items[i], true))
            live_watch_folder(index, folders.items[i]);
    }
}

void live_watch_inputs(LiveIndex *index, StrList input_folders) {
    for (size_t i = 0; i < input_folders.count; i++)
        live_watch_folder(index, input_folders.items[i]);
    live_watch_folders(index, recorder_take_folders(index->recorder, &index->scratch));
    arena_reset(&index->scratch);
}
