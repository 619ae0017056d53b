#include "os/cache.h"

#include "os/files.h"
#include "os/fs_request.h"

#include <time.h>

enum { LARGEST_FILE = 1 << 30, MINUTE = 60 };

Str cache_read(Arena *out, Str path) {
    FileResult file = file_read_large(out, path, LARGEST_FILE);
    if (file.error.code) return S("");
    // Many file systems keep no time of access, so the mtime stands in for it.
    uv_fs_t request;
    const char *name = system_name(out, path);
    double now = (double)time(NULL);
    if (finish(&request, uv_fs_stat(NULL, &request, name, NULL)) == 0 &&
        now - (double)request.statbuf.st_mtim.tv_sec > MINUTE)
        (void)finish(&request, uv_fs_utime(NULL, &request, name, now, now, NULL));
    return file.text;
}
