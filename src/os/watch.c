#include "os/watch.h"

#include "base/path.h"
#include "base/table.h"

#include <stdlib.h>

struct FolderWatch {
    uv_loop_t *loop;
    Table folders; // of Watched *, since a handle outlives its record
    Arena scratch;
    void (*on_change)(void *context, Str path);
    void *context;
};

typedef struct {
    uv_fs_event_t handle;
    FolderWatch *watch;
    Str folder;
} Watched;

FolderWatch *folder_watch_new(uv_loop_t *loop, void (*on_change)(void *context, Str path),
                              void *context) {
    FolderWatch *watch = heap_alloc(sizeof(FolderWatch));
    *watch = (FolderWatch){.loop = loop, .on_change = on_change, .context = context};
    return watch;
}

static void on_closed(uv_handle_t *handle) {
    free(handle);
}

static void forget(FolderWatch *watch, Watched **record) {
    uv_close((uv_handle_t *)&(*record)->handle, on_closed);
    table_remove(&watch->folders, (void *)record);
}

// An empty `folder` stands for all.
static void forget_inside(FolderWatch *watch, Str folder) {
    RecordList records = table_records(&watch->scratch, &watch->folders);
    for (size_t i = 0; i < records.count; i++) {
        if (folder.len == 0 || path_is_inside(table_key(records.items[i]), folder))
            forget(watch, (Watched **)records.items[i]);
    }
}

void folder_watch_close(FolderWatch *watch) {
    forget_inside(watch, S(""));
    table_free(&watch->folders);
    arena_free(&watch->scratch);
    free(watch);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    const Watched *watched = (Watched *)handle;
    FolderWatch *watch = watched->watch;
    Str path = status == 0 && name ? path_child(&watch->scratch, watched->folder, str_from(name))
                                   : str_copy(&watch->scratch, watched->folder);
    // A watch sticks to the old folder, not to its name.
    if ((events & UV_RENAME) && table_get(&watch->folders, path)) forget_inside(watch, path);
    watch->on_change(watch->context, path);
    arena_reset(&watch->scratch);
}

bool folder_watch_add(FolderWatch *watch, Str folder) {
    if (table_get(&watch->folders, folder)) return true;
    Watched **record = (Watched **)table_add(&watch->folders, folder, sizeof(Watched *));
    Watched *watched = *record = heap_alloc(sizeof(Watched));
    watched->watch = watch;
    watched->folder = table_key((void *)record);
    uv_fs_event_init(watch->loop, &watched->handle);
    int status = uv_fs_event_start(&watched->handle, on_event, watched->folder.ptr, 0);
    if (status < 0) forget(watch, record);
    return status != UV_ENOSPC && status != UV_EMFILE && status != UV_ENFILE && status != UV_ENOSYS;
}
