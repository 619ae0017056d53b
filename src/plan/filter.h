// Says a file's picks in the terms of a framework's name flag.
#pragma once

#include "plan/selection.h"

// `separator` joins the titles that the flag is matched against; it is empty if nothing does.
// Its ptr is NULL if the flag takes no regex.
NameFilter filter_for_file(Arena *out, const Selection *selection, const FileSelection *file,
                           Str separator);
