#include "os/cache.h"

#include "base/path.h"
#include "os/files.h"
#include "os/folders.h"

#include <time.h>
#include <uv.h>

enum { PRIVATE_FOLDER_MODE = 0700, LARGEST_WRITE = 1 << 20, LARGEST_FILE = 1 << 30, MINUTE = 60 };

Str cache_folder(Arena *out, const Host *host, Str cwd) {
    Str chosen = host->variable(host, out, S("JTR_CACHE_DIR"));
    if (chosen.len > 0) return path_resolve(out, cwd, chosen);
    Str caches = folder_user_caches(out, host);
    return caches.len > 0 ? path_child(out, caches, S("jtr")) : caches;
}

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static int make_folder(Arena *scratch, Str path) {
    uv_fs_t request;
    const char *name = str_to_c(scratch, path);
    return finish(&request, uv_fs_mkdir(NULL, &request, name, PRIVATE_FOLDER_MODE, NULL));
}

static void make_folders(Arena *scratch, Str path) {
    if (make_folder(scratch, path) != UV_ENOENT || path_is_root(path)) return;
    make_folders(scratch, path_parent(path));
    (void)make_folder(scratch, path);
}

static bool write_and_close(uv_file file, Str text) {
    uv_fs_t request;
    while (text.len > 0) {
        Str part = str_slice(text, 0, LARGEST_WRITE);
        uv_buf_t buffer = uv_buf_init((char *)part.ptr, (unsigned)part.len);
        int written = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
        if (written <= 0) break;
        text = str_skip(text, (size_t)written);
    }
    return finish(&request, uv_fs_close(NULL, &request, file, NULL)) == 0 && text.len == 0;
}

static bool replace_file(Arena *scratch, Str path, Str text) {
    uv_fs_t request;
    uv_file file = uv_fs_mkstemp(NULL, &request, str_concat(scratch, path, S(".XXXXXX")).ptr, NULL);
    const char *draft = file >= 0 ? str_to_c(scratch, str_from(request.path)) : NULL;
    uv_fs_req_cleanup(&request);
    if (!draft) return false;
    const char *target = str_to_c(scratch, path);
    if (write_and_close(file, text) &&
        finish(&request, uv_fs_rename(NULL, &request, draft, target, NULL)) == 0)
        return true;
    (void)finish(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    return false;
}

bool cache_write(Str path, Str text) {
    Arena scratch = {0};
    make_folders(&scratch, path_parent(path));
    bool is_written = replace_file(&scratch, path, text);
    arena_free(&scratch);
    return is_written;
}

Str cache_read(Arena *out, Str path) {
    FileResult file = file_read_large(out, path, LARGEST_FILE);
    if (file.error.code) return S("");
    // Many file systems keep no time of access, so the mtime stands in for it.
    uv_fs_t request;
    const char *name = str_to_c(out, path);
    double now = (double)time(NULL);
    if (finish(&request, uv_fs_stat(NULL, &request, name, NULL)) == 0 &&
        now - (double)request.statbuf.st_mtim.tv_sec > MINUTE)
        (void)finish(&request, uv_fs_utime(NULL, &request, name, now, now, NULL));
    return file.text;
}
