#include "os/folders.h"

#include "base/path.h"
#include "os/platform.h"
#include "os/watch.h"

#ifdef __APPLE__
#include <sys/mount.h>
#else
#include <sys/vfs.h>
#endif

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

bool folder_is_remote(Str folder) {
    SystemPath buffer;
    struct statfs found;
    if (statfs(platform_file_name(&buffer, folder), &found) != 0) return false;
#ifdef __APPLE__
    return !(found.f_flags & MNT_LOCAL);
#else
    static const uint32_t types[] = {
        0x6969,                             // NFS
        0x517B,     0xFF534D42, 0xFE534D42, // SMB in its three drivers
        0x01021997,                         // 9P, as in WSL
        0x65735546,                         // FUSE, as in sshfs and virtiofs
        0x786F4256, 0x7C7C6673,             // folders shared by VirtualBox and Parallels
        0x00C36400, 0x0BD00BD0,             // Ceph and Lustre
        0x5346414F, 0x6B414653,             // AFS
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if ((uint32_t)found.f_type == types[i]) return true;
    }
    return false;
#endif
}
