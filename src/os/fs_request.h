// For libuv's blocking file calls: finish(&request, uv_fs_stat(NULL, &request, name, NULL)).
#pragma once

#include <uv.h>

static inline int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}
