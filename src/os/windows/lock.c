#include "os/locked_file.h"

#include <uv.h>

// Windows enforces its locks, so the locked byte lies far past the end of the file.
static OVERLAPPED locked_byte(void) {
    OVERLAPPED place = {0};
    place.OffsetHigh = 1;
    return place;
}

bool descriptor_try_lock(int descriptor) {
    OVERLAPPED place = locked_byte();
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    return LockFileEx(uv_get_osfhandle(descriptor), flags, 0, 1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

void descriptor_unlock(int descriptor) {
    OVERLAPPED place = locked_byte();
    (void)UnlockFileEx(uv_get_osfhandle(descriptor), 0, 1, 0, &place);
}
