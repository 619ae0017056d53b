#include "os/overlay.h"

#include "base/table.h"
#include "os/thread.h"

#include <stdlib.h>

struct Overlay {
    Host host;
    const Host *below;
    Mutex *lock;
    Table buffers;
};

typedef struct {
    size_t len;
    char text[];
} Buffer;

static bool covers(const Overlay *overlay, Str path) {
    mutex_lock(overlay->lock);
    bool is_covered = table_get(&overlay->buffers, path) != NULL;
    mutex_unlock(overlay->lock);
    return is_covered;
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    const Overlay *overlay = (const Overlay *)host;
    FileResult file = {0};
    mutex_lock(overlay->lock);
    const Buffer *buffer = table_get(&overlay->buffers, path);
    if (buffer && buffer->len > HOST_FILE_LIMIT)
        file.error = host_read_error(out, ERROR_TOO_LARGE, path, "it is larger than 16 MiB");
    else if (buffer)
        file.text = str_copy(out, (Str){buffer->text, buffer->len});
    mutex_unlock(overlay->lock);
    return buffer ? file : overlay->below->read_file(overlay->below, out, path);
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    const Host *below = ((const Overlay *)host)->below;
    return below->read_folder(below, out, path);
}

static FileKind kind_of(const Host *host, Str path) {
    const Overlay *overlay = (const Overlay *)host;
    return covers(overlay, path) ? FILE_REGULAR : overlay->below->kind_of(overlay->below, path);
}

static Str real_path(const Host *host, Arena *out, Str path) {
    const Overlay *overlay = (const Overlay *)host;
    return covers(overlay, path) ? str_copy(out, path)
                                 : overlay->below->real_path(overlay->below, out, path);
}

static Str variable(const Host *host, Arena *out, Str name) {
    const Host *below = ((const Overlay *)host)->below;
    return below->variable(below, out, name);
}

Overlay *overlay_new(const Host *below) {
    Overlay *overlay = heap_alloc(sizeof(Overlay));
    *overlay = (Overlay){.host = {read_file, read_folder, kind_of, real_path, variable},
                         .below = below,
                         .lock = mutex_new()};
    return overlay;
}

void overlay_delete(Overlay *overlay) {
    table_free(&overlay->buffers);
    mutex_delete(overlay->lock);
    free(overlay);
}

const Host *overlay_host(const Overlay *overlay) {
    return &overlay->host;
}

void overlay_set(Overlay *overlay, Str path, Str text) {
    mutex_lock(overlay->lock);
    Buffer *buffer = table_get(&overlay->buffers, path);
    if (buffer) table_remove(&overlay->buffers, buffer);
    if (text.ptr) {
        buffer = table_add(&overlay->buffers, path, sizeof(Buffer) + text.len);
        buffer->len = text.len;
        memcpy(buffer->text, text.ptr, text.len);
    }
    mutex_unlock(overlay->lock);
}
