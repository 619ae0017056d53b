#include "os/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

intptr_t folder_claim(Arena *scratch, Str path) {
    const char *name = str_to_c(scratch, path);
    int file = open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) return errno == EMFILE || errno == ENFILE ? CLAIM_UNSUPPORTED : CLAIM_REFUSED;
    intptr_t claim = file;
    struct stat status;
    if (flock(file, LOCK_EX | LOCK_NB) != 0)
        claim = errno == EWOULDBLOCK ? CLAIM_REFUSED : CLAIM_UNSUPPORTED;
    else if (lstat(name, &status) != 0) // its last holder removed it just now
        claim = CLAIM_REFUSED;
    else if (status.st_uid != geteuid())
        claim = CLAIM_UNSUPPORTED;
    if (claim < 0) close(file);
    return claim;
}

void folder_release(intptr_t claim) {
    if (claim >= 0) close((int)claim);
}

bool folder_is_private(Arena *scratch, Str path) {
    struct stat status;
    return stat(str_to_c(scratch, path), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}
