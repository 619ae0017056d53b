#include "os/platform.h"

#include "base/path.h"
#include "os/windows/wide.h"

#include <shellapi.h>

// A folder's path must leave room in MAX_PATH for a short name.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

const char platform_name[] = "win32";
const bool platform_is_windows = true;
const bool platform_watches_recursively = false;

// `argv` is in the ANSI code page, which lacks most characters.
StrList platform_arguments(Arena *out, int argc, char **argv) {
    (void)argv;
    StrList arguments = {0};
    WCHAR **words = CommandLineToArgvW(GetCommandLineW(), &argc);
    for (int i = 1; words && i < argc; i++) array_push(out, &arguments, wide_to_str(out, words[i]));
    LocalFree(words);
    return arguments;
}

// This spelling lifts the limit on length, but the system no longer normalizes it.
static Str extended(Arena *out, Str path) {
    path = path_normalize(out, path);
    path = str_starts_with(path, S("//")) ? str_concat(out, S("//?/UNC"), str_skip(path, 1))
                                          : str_concat(out, S("//?/"), path);
    return platform_path(out, path);
}

const char *platform_file_name(SystemPath *buffer, Str path) {
    ScopedArena scratch = {0};
    if (path.len > LONGEST_PLAIN_PATH && path_is_absolute(path)) path = extended(&scratch, path);
    if (path.len >= SYSTEM_PATH_SIZE || (path.len && memchr(path.ptr, '\0', path.len)))
        path.len = 0;
    if (path.len) memcpy(buffer->text, path.ptr, path.len);
    buffer->text[path.len] = '\0';
    return buffer->text;
}

Str platform_path(Arena *out, Str path) {
    StrBuf native = {.arena = out};
    for (size_t i = 0; i < path.len; i++)
        strbuf_add_byte(&native, path.ptr[i] == '/' ? '\\' : path.ptr[i]);
    return strbuf_str(&native);
}

bool platform_variable_is(Str name, Str other_name) {
    return compare_ignoring_case(name, other_name) == 0;
}

// The shell is guessed from variables, because under npm the parent is always Node or cmd.
const Shell *platform_shell(Arena *scratch, const Host *host) {
    if (host->variable(host, scratch, S("MSYSTEM")).len) return &shell_posix; // Git Bash
    // PowerShell adds the user's own modules to the system's.
    Str home = host->variable(host, scratch, S("USERPROFILE"));
    Str modules = host->variable(host, scratch, S("PSModulePath"));
    return home.len && str_contains(modules, home) ? &shell_powershell : &shell_cmd;
}

Str platform_quick_real_path(Arena *out, const char *name) {
    (void)out;
    (void)name;
    return S("");
}
