// Files that the user asked jtr to write, such as reports.
#pragma once

#include "base/error.h"

// Makes the folders on the way. The path may also be a device or a pipe.
Error output_file_write(Arena *out, Str path, Str text);
