#include "os/stamp.h"

#include "os/platform.h"

#include <uv.h>

// File times follow the kernel's tick, 16 ms at worst; FAT rounds them to two seconds.
enum { FINE_CLOCK_MARGIN_MS = 100, COARSE_CLOCK_MARGIN_MS = 3000 };

static bool is_long_past(uv_timespec_t time, uv_timespec64_t now) {
    int64_t age_ms = (now.tv_sec - time.tv_sec) * 1000 + (now.tv_nsec - time.tv_nsec) / 1000000;
    return age_ms > (time.tv_nsec ? FINE_CLOCK_MARGIN_MS : COARSE_CLOCK_MARGIN_MS);
}

static uint64_t stamp_of(const uv_stat_t *file, uv_timespec64_t now) {
    if (!is_long_past(file->st_ctim, now) || !is_long_past(file->st_mtim, now)) return STAMP_NONE;
    const uint64_t parts[] = {
        file->st_dev,
        file->st_ino,
        file->st_size,
        (uint64_t)file->st_mtim.tv_sec,
        (uint64_t)file->st_mtim.tv_nsec,
        (uint64_t)file->st_ctim.tv_sec,
        (uint64_t)file->st_ctim.tv_nsec,
    };
    return str_hash((Str){(const char *)parts, sizeof(parts)});
}

typedef int StatCall(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback);

static bool find_regular(StatCall *call, Str path, uv_stat_t *found) {
    SystemPath buffer;
    uv_fs_t request;
    int status = call(NULL, &request, platform_file_name(&buffer, path), NULL);
    uv_fs_req_cleanup(&request);
    *found = request.statbuf;
    return status == 0 && (found->st_mode & S_IFMT) == S_IFREG;
}

uint64_t file_stamp(Str path) {
    uv_timespec64_t now;
    uv_stat_t found;
    if (uv_clock_gettime(UV_CLOCK_REALTIME, &now) != 0 || !find_regular(uv_fs_stat, path, &found))
        return STAMP_NONE;
    return stamp_of(&found, now);
}

bool file_is_plain(Str path) {
    uv_stat_t found;
    return find_regular(uv_fs_lstat, path, &found);
}
