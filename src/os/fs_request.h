// Helpers for libuv.
#pragma once

#include "os/host.h"
#include "os/platform.h"

#include <uv.h>

// For uv_close, when the handle is a block of the heap or starts one.
static inline void free_handle(uv_handle_t *handle) {
    free(handle);
}

// For blocking file calls: finish(&request, uv_fs_stat(NULL, &request, name, NULL)).
static inline int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

// Follows links, unless `stat_call` is uv_fs_lstat. False if the path names nothing.
static inline bool stat_path(__typeof__(uv_fs_stat) *stat_call, Str path, uv_stat_t *found) {
    SystemPath buffer;
    uv_fs_t request;
    int status =
        finish(&request, stat_call(NULL, &request, platform_file_name(&buffer, path), NULL));
    *found = request.statbuf;
    return status == 0;
}

static inline FileKind kind_of_mode(uint64_t mode) {
    if ((mode & S_IFMT) == S_IFREG) return FILE_REGULAR;
    return (mode & S_IFMT) == S_IFDIR ? FILE_FOLDER : FILE_OTHER;
}

static inline const char *system_name(Arena *out, Str path) {
    SystemPath buffer;
    return str_to_c(out, str_from(platform_file_name(&buffer, path)));
}
