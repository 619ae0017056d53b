#include "os/files.h"

#include "os/fs_request.h"

#include <uv.h>

enum { LARGEST_TRANSFER = 1 << 24 };

static const int64_t SECOND = 1000000000;

int64_t files_now(void) {
    uv_timespec64_t now = {0};
    (void)uv_clock_gettime(UV_CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

FileFacts file_facts(Str path) {
    Arena scratch = {0};
    uv_fs_t request;
    int status = finish(&request, uv_fs_stat(NULL, &request, system_name(&scratch, path), NULL));
    arena_free(&scratch);
    if (status != 0) return (FileFacts){0};
    uv_timespec_t time = request.statbuf.st_ctim;
    // A file system without fractions rounds down, by as much as two seconds.
    int64_t fraction = time.tv_nsec ? time.tv_nsec : 2 * SECOND;
    return (FileFacts){true, request.statbuf.st_size, time.tv_sec * SECOND + fraction};
}

static FileResult unreadable(Arena *out, ErrorCode code, Str path, const char *reason) {
    return (FileResult){.error = host_read_error(out, code, path, reason)};
}

static FileResult read_whole(Arena *out, Str path, uv_file file, size_t limit) {
    uv_fs_t request;
    if (finish(&request, uv_fs_fstat(NULL, &request, file, NULL)) != 0 ||
        (request.statbuf.st_mode & S_IFMT) != S_IFREG)
        return unreadable(out, ERROR_IO, path, "it is not a regular file");
    if (request.statbuf.st_size > limit)
        return unreadable(out, ERROR_TOO_LARGE, path,
                          str_format(out, "it is larger than %zu MiB", limit >> 20).ptr);
    size_t size = (size_t)request.statbuf.st_size;
    char *text = arena_alloc_raw(out, size + 1);
    size_t len = 0;
    for (int count = 1; len < size && count > 0; len += (size_t)count) {
        size_t room = size - len < LARGEST_TRANSFER ? size - len : LARGEST_TRANSFER;
        uv_buf_t buffer = uv_buf_init(text + len, (unsigned)room);
        count = finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL));
        if (count < 0) return unreadable(out, ERROR_IO, path, uv_strerror(count));
    }
    text[len] = '\0';
    return (FileResult){.text = {text, len}};
}

FileResult file_read_large(Arena *out, Str path, size_t limit) {
    uv_fs_t request;
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY;
    uv_file file =
        finish(&request, uv_fs_open(NULL, &request, system_name(out, path), flags, 0, NULL));
    if (file < 0)
        return unreadable(out, file == UV_ENOENT ? ERROR_ABSENT : ERROR_IO, path,
                          uv_strerror(file));
    FileResult result = read_whole(out, path, file, limit);
    (void)finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return result;
}
