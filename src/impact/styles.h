// Style sheets name each other by rules of their own.
#pragma once

#include "impact/disk.h"
#include "impact/references.h"

bool entry_is_style_sheet(const Entry *file);
// A path needs no `./` and no extension, and can stand for a partial such as `_colors.scss`.
EntryList styles_find(Disk *disk, Entry *folder, Str specifier);
