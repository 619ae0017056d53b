#include "os/temporary.h"

#include "base/path.h"
#include "os/host.h"

#include <uv.h>

TemporaryFolder temporary_folder_make(Arena *out) {
    char parent[4096] = "";
    size_t size = sizeof(parent);
    int status = uv_os_tmpdir(parent, &size);
    TemporaryFolder folder = {0};
    if (status == 0) {
        uv_fs_t request;
        Str pattern = str_format(out, "%s/jtr-%ld-XXXXXX", parent, (long)uv_os_getpid());
        status = uv_fs_mkdtemp(NULL, &request, pattern.ptr, NULL);
        if (status == 0)
            folder.path = host_system.real_path(&host_system, out, str_from(request.path));
        uv_fs_req_cleanup(&request);
    }
    if (folder.path.len > 0) return folder;
    folder.error = (Error){.code = ERROR_IO,
                           .message = str_format(out,
                                                 "cannot make a folder in %s (%s). Set TMPDIR to a "
                                                 "folder that you can write to.",
                                                 parent, uv_strerror(status ? status : UV_ENOENT))};
    return folder;
}

static void remove_entry(Arena *scratch, Str path) {
    const char *name = str_to_c(scratch, path);
    uv_fs_t request;
    int status = uv_fs_unlink(NULL, &request, name, NULL);
    uv_fs_req_cleanup(&request);
    if (status == 0) return;
    if (uv_fs_scandir(NULL, &request, name, 0, NULL) >= 0) {
        for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
            remove_entry(scratch, path_child(scratch, path, str_from(entry.name)));
        }
    }
    uv_fs_req_cleanup(&request);
    (void)uv_fs_rmdir(NULL, &request, name, NULL);
    uv_fs_req_cleanup(&request);
}

void temporary_folder_remove(Str path) {
    Arena scratch = {0};
    remove_entry(&scratch, path);
    arena_free(&scratch);
}
