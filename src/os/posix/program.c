#include "os/program.h"

#include <errno.h>
#include <unistd.h>

// Linux allows 128 KiB for one argument, which is also the size of a line given to `sh -c`.
enum { ARGUMENT_BUDGET = 60000 };

StrList program_file_names(Arena *out, const Host *host, Str name) {
    (void)host;
    StrList names = {0};
    array_push(out, &names, name);
    return names;
}

Str program_version(Arena *out, Str path) {
    (void)out;
    (void)path;
    return S("");
}

size_t program_argument_budget(Str path, bool is_typed_in_shell) {
    (void)path;
    (void)is_typed_in_shell;
    return ARGUMENT_BUDGET;
}

int program_become(char **argv) {
    execvp(argv[0], argv);
    return -errno;
}
