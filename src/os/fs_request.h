// For libuv's blocking file calls: finish(&request, uv_fs_stat(NULL, &request, name, NULL)).
#pragma once

#include "os/platform.h"

#include <uv.h>

static inline int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static inline const char *system_name(Arena *out, Str path) {
    SystemPath buffer;
    return str_to_c(out, str_from(platform_file_name(&buffer, path)));
}
