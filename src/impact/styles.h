// Style sheets name each other by rules of their own.
#pragma once

#include "impact/disk.h"

bool path_is_style_sheet(Str path);
// The paths in a style sheet. Of a component that may hold one, only those of at-rules count.
StrList styles_named(Arena *out, Str text, bool is_sheet);
// A path needs no `./` and no extension, and can stand for a partial such as `_colors.scss`.
EntryList styles_find(Disk *disk, Entry *folder, Str specifier);
