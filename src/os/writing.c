#include "os/writing.h"

#include "base/path.h"
#include "os/cache.h"
#include "os/fs_request.h"

enum {
    LARGEST_WRITE = 1 << 20,
    PRIVATE_FOLDER_MODE = 0700,
    // The user's umask narrows these.
    FOLDER_MODE = 0777,
    FILE_MODE = 0666,
};

static int make_folder(Arena *scratch, Str path, int mode) {
    uv_fs_t request;
    return finish(&request, uv_fs_mkdir(NULL, &request, system_name(scratch, path), mode, NULL));
}

// A failure shows when a file in the folder is opened.
static void make_folders(Arena *scratch, Str path, int mode) {
    if (make_folder(scratch, path, mode) != UV_ENOENT || path_is_root(path)) return;
    make_folders(scratch, path_parent(path), mode);
    (void)make_folder(scratch, path, mode);
}

void private_folder_make(Str path) {
    ScopedArena scratch = {0};
    make_folders(&scratch, path, PRIVATE_FOLDER_MODE);
}

// Returns libuv's status.
static int write_and_close(uv_file file, Str text) {
    uv_fs_t request;
    int status = 0;
    while (text.len > 0 && status == 0) {
        Str part = str_slice(text, 0, LARGEST_WRITE);
        uv_buf_t buffer = uv_buf_init((char *)part.ptr, (unsigned)part.len);
        int written = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
        if (written > 0)
            text = str_skip(text, (size_t)written);
        else
            status = written ? written : UV_EIO;
    }
    int closed = finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return status ? status : closed;
}

Error file_write(Arena *out, Str path, Str text) {
    make_folders(out, path_parent(path), FOLDER_MODE);
    uv_fs_t request;
    int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC;
    int status = finish(&request,
                        uv_fs_open(NULL, &request, system_name(out, path), flags, FILE_MODE, NULL));
    if (status >= 0) status = write_and_close(status, text);
    if (status == 0) return (Error){0};
    Str message = str_format(out, "cannot write %.*s: %s", STR_ARG(path), uv_strerror(status));
    return (Error){.code = ERROR_IO, .message = message};
}

bool cache_write(Str path, Str text) {
    ScopedArena scratch = {0};
    private_folder_make(path_parent(path));
    uv_fs_t request;
    const char *pattern = system_name(&scratch, str_concat(&scratch, path, S(".XXXXXX")));
    uv_file file = uv_fs_mkstemp(NULL, &request, pattern, NULL);
    const char *draft = file >= 0 ? str_to_c(&scratch, str_from(request.path)) : NULL;
    uv_fs_req_cleanup(&request);
    if (!draft) return false;
    const char *target = system_name(&scratch, path);
    if (write_and_close(file, text) == 0 &&
        finish(&request, uv_fs_rename(NULL, &request, draft, target, NULL)) == 0)
        return true;
    (void)finish(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    return false;
}

bool file_keep_as(Str path, Str new_path) {
    ScopedArena scratch = {0};
    const char *from = system_name(&scratch, path);
    const char *to = system_name(&scratch, new_path);
    uv_fs_t request;
    return finish(&request, uv_fs_link(NULL, &request, from, to, NULL)) == 0 ||
           finish(&request, uv_fs_copyfile(NULL, &request, from, to, 0, NULL)) == 0;
}

void file_remove(Str path) {
    ScopedArena scratch = {0};
    const char *name = system_name(&scratch, path);
    uv_fs_t request;
    if (finish(&request, uv_fs_unlink(NULL, &request, name, NULL)) == 0) return;
    FolderResult listing = host_system.read_folder(&host_system, &scratch, path);
    for (size_t i = 0; i < listing.entries.count; i++)
        file_remove(path_child(&scratch, path, listing.entries.items[i].name));
    (void)finish(&request, uv_fs_rmdir(NULL, &request, name, NULL));
}
