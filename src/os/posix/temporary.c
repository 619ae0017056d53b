#include "os/temporary.h"

#include <sys/stat.h>
#include <unistd.h>

bool folder_is_private(Arena *scratch, Str path) {
    struct stat status;
    return stat(str_to_c(scratch, path), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}
