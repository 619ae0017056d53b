#include "os/writing.h"

#include "base/path.h"
#include "os/fs_request.h"

enum { LARGEST_WRITE = 1 << 20 };

static int make_folder(Arena *scratch, Str path, int mode) {
    uv_fs_t request;
    return finish(&request, uv_fs_mkdir(NULL, &request, str_to_c(scratch, path), mode, NULL));
}

void folders_make(Arena *scratch, Str path, int mode) {
    if (make_folder(scratch, path, mode) != UV_ENOENT || path_is_root(path)) return;
    folders_make(scratch, path_parent(path), mode);
    (void)make_folder(scratch, path, mode);
}

int file_write_and_close(uv_file file, Str text) {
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
