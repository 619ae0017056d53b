// Folders that only the user can write to.
#pragma once

#include "base/error.h"

typedef struct {
    Str path; // real and absolute; empty on error
    Error error;
} TemporaryFolder;

TemporaryFolder temporary_folder_make(Arena *out);
// With all that is in it. Links are removed, not followed.
void temporary_folder_remove(Str path);
// Whether it is the user's, and nobody else can write to it.
bool folder_is_private(Arena *scratch, Str path);
