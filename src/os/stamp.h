// Tells that a file has not changed, without reading it.
#pragma once

#include "base/str.h"

enum { STAMP_NONE = 0 };

// A digest of the file's identity, size and times. It differs after any later write, even one that
// restores the size and the mtime. So there is none for a file that changed so recently that
// another write could get the same times, nor for what is not a regular file.
uint64_t file_stamp(Str path);
