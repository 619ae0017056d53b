#include "os/folders.h"

#include "base/path.h"

Str folder_home(Arena *out, const Host *host) {
    Str home = host->variable(host, out, S("HOME"));
    return path_is_absolute(home) ? home : S("");
}

Str folder_user_caches(Arena *out, const Host *host) {
    Str chosen = host->variable(host, out, S("XDG_CACHE_HOME"));
    if (path_is_absolute(chosen)) return path_normalize(out, chosen);
    Str home = folder_home(out, host);
    if (home.len == 0) return home;
#ifdef __APPLE__
    return path_resolve(out, home, S("Library/Caches"));
#else
    return path_resolve(out, home, S(".cache"));
#endif
}
