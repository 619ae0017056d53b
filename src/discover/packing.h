// A tree in the cache's compact binary form. Only the build that wrote it reads it.
#pragma once

#include "base/pack.h"
#include "tree/tree.h"

void pack_range(StrBuf *out, Range range);
void unpack_range(Unpacker *in, Range *range);

// Its tests and problems, but neither its path nor its project.
void pack_tree(StrBuf *out, const TestFile *file);
// The file with its tests and problems, which borrow from it; the file itself if it is not packed.
const TestFile *unpack_tree(Arena *out, const TestFile *packed);
