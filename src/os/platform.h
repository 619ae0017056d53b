// The system that jtr was built for, and how it spells things.
#pragma once

#include "base/shell.h"
#include "os/host.h"

enum { SYSTEM_PATH_SIZE = 4096 };

typedef struct {
    char text[SYSTEM_PATH_SIZE];
} SystemPath;

// As in Node's process.platform.
extern const char platform_name[];
extern const bool platform_is_windows;
// macOS ends all watches at about 4,096, so there one watch covers everything below its folder.
extern const bool platform_watches_recursively;

// The arguments after the program's name, in UTF-8.
StrList platform_arguments(Arena *out, int argc, char **argv);
// For libuv's file functions. A path that the system could not take becomes the empty one, which
// names nothing.
const char *platform_file_name(SystemPath *buffer, Str path);
// With the separators that the system's own programs expect.
Str platform_path(Arena *out, Str path);
bool platform_variable_is(Str name, Str other_name);
// The shell that the user most likely types in.
const Shell *platform_shell(Arena *scratch, const Host *host);

// The real path of `name` in fewer system calls than realpath needs. Empty where there is no such
// way, and for a path that does not exist.
Str platform_quick_real_path(Arena *out, const char *name);
