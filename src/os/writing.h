// The steps that every writer of files shares.
#pragma once

#include "base/str.h"

#include <uv.h>

// Makes the folder and those on the way. A failure shows when a file in it is opened.
void folders_make(Arena *scratch, Str path, int mode);
// Returns libuv's status.
int file_write_and_close(uv_file file, Str text);
