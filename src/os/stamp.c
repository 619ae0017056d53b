#include "os/stamp.h"

#include "os/fs_request.h"

// File times follow the kernel's tick, 16 ms at worst; FAT rounds them to two seconds.
enum { FINE_CLOCK_MARGIN_MS = 100, COARSE_CLOCK_MARGIN_MS = 3000 };

static bool is_long_past(uv_timespec_t time, uv_timespec64_t now) {
    int64_t age_ms = (now.tv_sec - time.tv_sec) * 1000 + (now.tv_nsec - time.tv_nsec) / 1000000;
    return age_ms > (time.tv_nsec ? FINE_CLOCK_MARGIN_MS : COARSE_CLOCK_MARGIN_MS);
}

static uint64_t take_stamp(Str path, uint64_t type, uv_stat_t *file) {
    uv_timespec64_t now;
    if (uv_clock_gettime(UV_CLOCK_REALTIME, &now) != 0 || !stat_path(uv_fs_stat, path, file) ||
        (file->st_mode & S_IFMT) != type)
        return STAMP_NONE;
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

uint64_t file_stamp(Str path) {
    return take_stamp(path, S_IFREG, &(uv_stat_t){0});
}

// These are Linux's numbers for file systems. FAT, overlays, FUSE and network mounts are left out
// on purpose.
bool folder_stamps_work(Str folder, uint64_t *device) {
    enum { EXT4 = 0xEF53, XFS = 0x58465342, TMPFS = 0x01021994 };
    const uint32_t btrfs = 0x9123683E;
    SystemPath buffer;
    uv_fs_t request;
    uv_stat_t found;
    int status = uv_fs_statfs(NULL, &request, platform_file_name(&buffer, folder), NULL);
    uint32_t type = status < 0 ? 0 : (uint32_t)((const uv_statfs_t *)request.ptr)->f_type;
    uv_fs_req_cleanup(&request);
    if (type != EXT4 && type != XFS && type != TMPFS && type != btrfs) return false;
    if (!stat_path(uv_fs_stat, folder, &found)) return false;
    *device = found.st_dev;
    return true;
}

uint64_t folder_stamp(Str path, uint64_t device) {
    uv_stat_t found = {0};
    uint64_t stamp = take_stamp(path, S_IFDIR, &found);
    return found.st_dev == device ? stamp : STAMP_NONE;
}
