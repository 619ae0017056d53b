#include "os/folders.h"

#include "base/path.h"

Str folder_current(Arena *out) {
    return host_system.real_path(&host_system, out, S("."));
}

Str folder_user_caches(Arena *out, const Host *host) {
    Str chosen = host->variable(host, out, S("XDG_CACHE_HOME"));
    if (path_is_absolute(chosen)) return path_normalize(out, chosen);
    Str home = host->variable(host, out, S("HOME"));
    if (!path_is_absolute(home)) return S("");
#ifdef __APPLE__
    return path_resolve(out, home, S("Library/Caches"));
#else
    return path_resolve(out, home, S(".cache"));
#endif
}
