#include "os/watch.h"

#include "base/path.h"
#include "base/table.h"
#include "os/fs_request.h"

#include <stdlib.h>

// libuv drops the event with which Linux says that its queue, of 16,384 by default, has overflowed.
// It reads the whole queue in one turn of the loop, though, so a full one shows as a flood.
enum { FLOOD_EVENTS = 4096 };

struct FolderWatch {
    uv_loop_t *loop;
    Table folders; // of Watched *, since a handle outlives its record
    Arena scratch;
    uint64_t turn_ms;
    size_t turn_events;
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

static void forget(FolderWatch *watch, Watched **record) {
    uv_close((uv_handle_t *)&(*record)->handle, free_handle);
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

static bool is_flooded(FolderWatch *watch) {
    uint64_t now = uv_now(watch->loop);
    watch->turn_events = now == watch->turn_ms ? watch->turn_events + 1 : 1;
    watch->turn_ms = now;
    return watch->turn_events >= FLOOD_EVENTS;
}

static void report(FolderWatch *watch, Str path, int events) {
    if (is_flooded(watch)) path = S("");
    // A watch sticks to the old folder, not to its name.
    if (path.len == 0 || ((events & UV_RENAME) && folder_watch_has(watch, path)))
        forget_inside(watch, path);
    watch->on_change(watch->context, path);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    const Watched *watched = (Watched *)handle;
    FolderWatch *watch = watched->watch;
    // When the folder itself is removed, Windows gives its whole path.
    bool is_entry = status == 0 && name && !path_is_absolute(str_from(name));
    Str path = is_entry ? path_child(&watch->scratch, watched->folder, str_from(name))
                        : str_copy(&watch->scratch, watched->folder);
    if (!is_entry || folder_watch_has(watch, path_parent(path))) report(watch, path, events);
    arena_reset(&watch->scratch);
}

// Whether the watch of a folder above reports on this one. Watches do not follow links.
static bool is_covered(const FolderWatch *watch, Str folder) {
    if (!platform_watches_recursively) return false;
    Str above = path_parent(folder);
    while (!path_is_root(above) && !folder_watch_has(watch, above)) above = path_parent(above);
    if (!folder_watch_has(watch, above)) return false;
    ScopedArena scratch = {0};
    return str_eq(host_system.real_path(&host_system, &scratch, folder), folder);
}

Watching folder_watch_add(FolderWatch *watch, Str folder) {
    Watching at_best = folder_is_remote(folder) ? WATCHING_IS_PARTIAL : WATCHING_WORKS;
    if (folder_watch_has(watch, folder)) return at_best;
    bool needs_handle = !is_covered(watch, folder);
    Watched **record = (Watched **)table_add(&watch->folders, folder, sizeof(Watched *));
    Watched *watched = *record = heap_alloc(sizeof(Watched));
    watched->watch = watch;
    watched->folder = table_key((void *)record);
    uv_fs_event_init(watch->loop, &watched->handle);
    if (!needs_handle) return at_best;
    unsigned flags = platform_watches_recursively ? UV_FS_EVENT_RECURSIVE : 0;
    int status = uv_fs_event_start(&watched->handle, on_event, watched->folder.ptr, flags);
    if (status == 0) return at_best;
    forget(watch, record);
    if (status == UV_ENOSPC || status == UV_EMFILE || status == UV_ENFILE) return WATCHING_IS_SPENT;
    bool is_unreachable =
        status == UV_ENOENT || status == UV_ENOTDIR || status == UV_EACCES || status == UV_EPERM;
    return is_unreachable ? WATCHING_WORKS : WATCHING_IS_PARTIAL;
}

bool folder_watch_has(const FolderWatch *watch, Str folder) {
    return table_get(&watch->folders, folder) != NULL;
}
