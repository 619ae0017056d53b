#include "os/folders.h"

#include "base/path.h"
#include "os/watch.h"

static Str folder_named_by(Arena *out, const Host *host, Str variable) {
    Str folder = host->variable(host, out, variable);
    return path_is_absolute(folder) ? path_normalize(out, folder) : S("");
}

Str folder_home(Arena *out, const Host *host) {
    return folder_named_by(out, host, S("USERPROFILE"));
}

Str folder_user_caches(Arena *out, const Host *host) {
    return folder_named_by(out, host, S("LOCALAPPDATA"));
}

// A server of Windows shares reports changes, and one that cannot refuses the watch.
bool folder_is_remote(Str folder) {
    (void)folder;
    return false;
}
