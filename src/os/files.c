#include "os/files.h"

#include "base/path.h"
#include "base/utf8.h"
#include "os/fs_request.h"

static const int64_t SECOND = 1000000000;

int64_t files_now(void) {
    uv_timespec64_t now = {0};
    (void)uv_clock_gettime(UV_CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

FileFacts file_facts(Str path) {
    uv_stat_t found;
    if (!stat_path(uv_fs_stat, path, &found)) return (FileFacts){0};
    uv_timespec_t time = found.st_ctim;
    // A file system without fractions rounds down, by as much as two seconds.
    int64_t fraction = time.tv_nsec ? time.tv_nsec : 2 * SECOND;
    double written_ms = (double)found.st_mtim.tv_sec * 1e3 + (double)found.st_mtim.tv_nsec / 1e6;
    return (FileFacts){true,
                       found.st_size,
                       time.tv_sec * SECOND + fraction,
                       written_ms,
                       (found.st_mode & 0100) != 0,
                       kind_of_mode(found.st_mode)};
}

Str file_link_target(Arena *out, Str path) {
    if (platform_is_windows) return S("");
    SystemPath buffer;
    uv_fs_t request;
    int status = uv_fs_readlink(NULL, &request, platform_file_name(&buffer, path), NULL);
    Str target = status < 0 ? S("") : str_copy(out, str_from(request.ptr));
    uv_fs_req_cleanup(&request);
    return target;
}

Str typed_real_path(const Host *host, Arena *out, Str path) {
    Str real = host->real_path(host, out, path);
    if (real.len || path_parent(path).len >= path.len || path.len >= SYSTEM_PATH_SIZE) return real;
    Str folder = typed_real_path(host, out, path_parent(path));
    FolderResult listing = host->read_folder(host, out, folder);
    for (size_t i = 0; i < listing.entries.count; i++) {
        Str name = listing.entries.items[i].name;
        if (str_eq(utf8_compose(out, name), utf8_compose(out, path_name(path))))
            return host->real_path(host, out, path_child(out, folder, name));
    }
    return real;
}
