#include "os/platform.h"

#ifdef __APPLE__
const char platform_name[] = "darwin";
#else
const char platform_name[] = "linux";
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
