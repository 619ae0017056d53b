#include "os/platform.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#ifdef __APPLE__
const char platform_name[] = "darwin";
const bool platform_watches_recursively = true;
#else
const char platform_name[] = "linux";
const bool platform_watches_recursively = false;
#endif
const bool platform_is_windows = false;

StrList platform_arguments(Arena *out, int argc, char **argv) {
    StrList arguments = {0};
    for (int i = 1; i < argc; i++) array_push(out, &arguments, str_from(argv[i]));
    return arguments;
}

const char *platform_file_name(SystemPath *buffer, Str path) {
    if (path.len == 0 || path.len >= SYSTEM_PATH_SIZE || memchr(path.ptr, '\0', path.len))
        return "";
    memcpy(buffer->text, path.ptr, path.len);
    buffer->text[path.len] = '\0';
    return buffer->text;
}

Str platform_path(Arena *out, Str path) {
    (void)out;
    return path;
}

bool platform_variable_is(Str name, Str other_name) {
    return str_eq(name, other_name);
}

const Shell *platform_shell(Arena *scratch, const Host *host) {
    (void)scratch;
    (void)host;
    return &shell_posix;
}

Str platform_quick_real_path(Arena *out, const char *name) {
#ifdef __linux__
    int file = open(name, O_PATH | O_CLOEXEC);
    if (file < 0) return S("");
    char link[32];
    char real[PATH_MAX];
    (void)snprintf(link, sizeof(link), "/proc/self/fd/%d", file);
    ssize_t len = readlink(link, real, sizeof(real) - 1);
    (void)close(file);
    if (len <= 0 || (size_t)len == sizeof(real) - 1 || real[0] != '/') return S("");
    real[len] = '\0';
    // Where names ignore case, the kernel remembers the spelling of whoever asked first.
    bool is_respelled = strcmp(real, name) != 0 && strcasecmp(real, name) == 0;
    if (!is_respelled && !str_ends_with(str_from(real), S(" (deleted)")))
        return str_copy(out, str_from(real));
#else
    (void)out;
    (void)name;
#endif
    return S("");
}
