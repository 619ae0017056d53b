#include "os/locked_file.h"

#include "base/path.h"
#include "os/fs_request.h"
#include "os/writing.h"

enum { PRIVATE_MODE = 0600, MOST_WAITS = 2000, LARGEST_FILE = 256 << 20 };

static int open_file(Str path, int flags) {
    SystemPath buffer;
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, platform_file_name(&buffer, path),
                                       UV_FS_O_RDWR | flags, PRIVATE_MODE, NULL));
}

bool locked_file_open(LockedFile *file, Str path, bool creates) {
    file->descriptor = open_file(path, creates ? UV_FS_O_CREAT : 0);
    if (file->descriptor == UV_ENOENT && creates) {
        private_folder_make(path_parent(path));
        file->descriptor = open_file(path, UV_FS_O_CREAT);
    }
    if (file->descriptor < 0) return false;
    for (int i = 0; i < MOST_WAITS && !descriptor_try_lock(file->descriptor); i++) uv_sleep(1);
    return true;
}

static size_t size_of(LockedFile file) {
    uv_fs_t request;
    int status = finish(&request, uv_fs_fstat(NULL, &request, file.descriptor, NULL));
    return status < 0 ? 0 : (size_t)request.statbuf.st_size;
}

Str locked_file_read(LockedFile file, Arena *out) {
    size_t size = size_min(size_of(file), LARGEST_FILE);
    uv_buf_t room = uv_buf_init(arena_alloc_raw(out, size + 1), (unsigned)size);
    uv_fs_t request;
    int count = finish(&request, uv_fs_read(NULL, &request, file.descriptor, &room, 1, 0, NULL));
    return (Str){room.base, count > 0 ? (size_t)count : 0};
}

static void write_at(LockedFile file, size_t offset, Str text) {
    uv_buf_t bytes = uv_buf_init((char *)text.ptr, (unsigned)text.len);
    uv_fs_t request;
    (void)finish(&request,
                 uv_fs_write(NULL, &request, file.descriptor, &bytes, 1, (int64_t)offset, NULL));
}

void locked_file_append(LockedFile file, Str text) {
    write_at(file, size_of(file), text);
}

void locked_file_replace(LockedFile file, Str text) {
    write_at(file, 0, text);
    uv_fs_t request;
    (void)finish(&request,
                 uv_fs_ftruncate(NULL, &request, file.descriptor, (int64_t)text.len, NULL));
}

// Closing alone would leave the lock with a process that another thread has forked meanwhile.
void locked_file_close(LockedFile file) {
    descriptor_unlock(file.descriptor);
    uv_fs_t request;
    (void)finish(&request, uv_fs_close(NULL, &request, file.descriptor, NULL));
}
