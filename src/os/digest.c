#include "os/digest.h"

#include "os/fs_request.h"

enum { PIECE_BYTES = 64 << 10 };

static uint64_t digest_open_file(uv_file file, uint64_t most) {
    uv_fs_t request;
    if (finish(&request, uv_fs_fstat(NULL, &request, file, NULL)) < 0 ||
        (request.statbuf.st_mode & S_IFMT) != S_IFREG)
        return 0;
    uint64_t size = request.statbuf.st_size;
    uint64_t digest = size;
    char piece[PIECE_BYTES];
    uv_buf_t room = uv_buf_init(piece, sizeof(piece));
    for (uint64_t at = 0; at < size && at < most;) {
        int count = finish(&request, uv_fs_read(NULL, &request, file, &room, 1, -1, NULL));
        if (count < 0) return 0;
        if (count == 0) break;
        digest = hash_combine(digest, str_hash((Str){piece, (size_t)count}));
        at += (uint64_t)count;
    }
    return digest | 1;
}

uint64_t text_digest(Str text) {
    uint64_t digest = text.len;
    for (size_t at = 0; at < text.len; at += PIECE_BYTES)
        digest = hash_combine(digest, str_hash(str_slice(text, at, at + PIECE_BYTES)));
    return digest | 1;
}

uint64_t file_digest(Str path, uint64_t most) {
    SystemPath buffer;
    uv_fs_t request;
    uv_stat_t found;
    // Opening a pipe or a device could disturb whoever uses it.
    if (!stat_path(uv_fs_stat, path, &found) || (found.st_mode & S_IFMT) != S_IFREG) return 0;
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK;
    uv_file file = finish(
        &request, uv_fs_open(NULL, &request, platform_file_name(&buffer, path), flags, 0, NULL));
    if (file < 0) return 0;
    uint64_t digest = digest_open_file(file, most);
    (void)finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return digest;
}
