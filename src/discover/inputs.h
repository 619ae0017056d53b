// The files and folders that something remembered rests on, with a digest of each.
#pragma once

#include "base/str.h"

// Packs the present state of the paths, which are absolute.
Str inputs_pack(Arena *out, StrList paths);
// Whether each file on disk still has its text, and each folder its entries.
bool inputs_hold(Str packed);
// The paths, with inputs_entries_of in place of each folder.
StrList inputs_paths(Arena *out, Str packed);
// A path that stands for all the entries of a folder.
Str inputs_entries_of(Arena *out, Str folder);
