// Changes to the disk. Writing a file makes the folders on the way.
#pragma once

#include "base/error.h"

// A file that the user asked for, such as a report. The path may also be a device or a pipe.
Error file_write(Arena *out, Str path, Str text);
// A folder that only this user may enter, and those above it. A failure shows when it is used.
void private_folder_make(Str path);
// Gives the file's content a second name, which outlasts the first.
bool file_keep_as(Str path, Str new_path);
// A file, or a folder with all that is in it. Links are removed, not followed.
void file_remove(Str path);
