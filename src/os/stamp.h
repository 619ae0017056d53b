// Quick ways to tell that a file has not changed.
#pragma once

#include "base/str.h"

enum { STAMP_NONE = 0 };

// A digest of the file's identity, size and times. It differs after any later write, even one that
// restores the size and the mtime. So there is none for a file that changed so recently that
// another write could get the same times, nor for what is not a regular file.
uint64_t file_stamp(Str path);
// Whether it is a regular file, and not a link to one.
bool file_is_plain(Str path);
