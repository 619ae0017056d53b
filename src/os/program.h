// Finds programs, and learns about them, without starting them.
#pragma once

#include "os/host.h"

// Both give an empty path when there is none. On Windows, `name` gets an extension from PATHEXT.
Str program_in(Arena *out, const Host *host, Str folder, Str name);
// `folders` is a value of PATH. Relative ones are left out.
Str program_on_path(Arena *out, const Host *host, Str folders, Str name);

// Runs a program in jtr's place. It returns only libuv's code for why that failed.
int program_become(char **argv);

// The file names that would make `name` a program, in the order in which they are tried.
StrList program_file_names(Arena *out, const Host *host, Str name);
// The version that the file itself records, as "22.1.0"; empty if it records none.
Str program_version(Arena *out, Str path);
// How many bytes of file names, and again of one pattern, may go on the program's command line.
size_t program_argument_budget(Str path, bool is_typed_in_shell);
