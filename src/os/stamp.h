// Quick ways to tell that a file has not changed.
#pragma once

#include "base/str.h"

enum { STAMP_NONE = 0 };

// A digest of the file's identity, size and times. It differs after any later write, even one that
// restores the size and the mtime. So there is none for a file that changed so recently that
// another write could get the same times, nor for what is not a regular file.
uint64_t file_stamp(Str path);

// Whether the folder's file system is one of those that are known to change a folder's times
// whenever a name in it comes, goes or gets another file.
bool folder_stamps_work(Str folder, uint64_t *device);
// As file_stamp, for the entries of a folder. There is none for one on another device.
uint64_t folder_stamp(Str path, uint64_t device);
