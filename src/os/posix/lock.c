#include "os/locked_file.h"

#include <errno.h>
#include <sys/file.h>

bool descriptor_try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void descriptor_unlock(int descriptor) {
    (void)flock(descriptor, LOCK_UN);
}
