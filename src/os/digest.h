// The identity of a file's bytes, for files of any size.
#pragma once

#include "base/str.h"

// A digest of the file's size and of its first `most` bytes, or a little more. It is 0 if the path
// is not a regular file that can be read.
uint64_t file_digest(Str path, uint64_t most);
// The digest of all of a file that holds this text.
uint64_t text_digest(Str text);
