#include "os/link.h"

#include "os/platform.h"

#include <uv.h>

Str file_link_target(Arena *out, Str path) {
    if (platform_is_windows) return S("");
    SystemPath buffer;
    uv_fs_t request;
    int status = uv_fs_readlink(NULL, &request, platform_file_name(&buffer, path), NULL);
    Str target = status < 0 ? S("") : str_copy(out, str_from(request.ptr));
    uv_fs_req_cleanup(&request);
    return target;
}
