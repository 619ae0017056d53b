#include "os/cache.h"

#include "base/path.h"
#include "os/files.h"
#include "os/folders.h"
#include "os/fs_request.h"
#include "os/writing.h"

#include <time.h>
#include <uv.h>

enum { PRIVATE_FOLDER_MODE = 0700, LARGEST_FILE = 1 << 30, MINUTE = 60 };

Str cache_folder(Arena *out, const Host *host, Str cwd) {
    Str chosen = host->variable(host, out, S("JTR_CACHE_DIR"));
    if (chosen.len > 0) return path_resolve(out, cwd, chosen);
    Str caches = folder_user_caches(out, host);
    return caches.len > 0 ? path_child(out, caches, S("jtr")) : caches;
}

static bool replace_file(Arena *scratch, Str path, Str text) {
    uv_fs_t request;
    uv_file file = uv_fs_mkstemp(NULL, &request, str_concat(scratch, path, S(".XXXXXX")).ptr, NULL);
    const char *draft = file >= 0 ? str_to_c(scratch, str_from(request.path)) : NULL;
    uv_fs_req_cleanup(&request);
    if (!draft) return false;
    const char *target = str_to_c(scratch, path);
    if (file_write_and_close(file, text) == 0 &&
        finish(&request, uv_fs_rename(NULL, &request, draft, target, NULL)) == 0)
        return true;
    (void)finish(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    return false;
}

bool cache_write(Str path, Str text) {
    Arena scratch = {0};
    folders_make(&scratch, path_parent(path), PRIVATE_FOLDER_MODE);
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
