#include "os/output_file.h"

#include "base/path.h"
#include "os/writing.h"

// The user's umask narrows both.
enum { FOLDER_MODE = 0777, FILE_MODE = 0666 };

Error output_file_write(Arena *out, Str path, Str text) {
    folders_make(out, path_parent(path), FOLDER_MODE);
    uv_fs_t request;
    int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC;
    int status = uv_fs_open(NULL, &request, str_to_c(out, path), flags, FILE_MODE, NULL);
    uv_fs_req_cleanup(&request);
    if (status >= 0) status = file_write_and_close(status, text);
    if (status == 0) return (Error){0};
    Str message = str_format(out, "cannot write %.*s: %s", STR_ARG(path), uv_strerror(status));
    return (Error){.code = ERROR_IO, .message = message};
}
