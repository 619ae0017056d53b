#include "os/program.h"

#include "base/path.h"
#include "os/windows/command_line.h"
#include "os/windows/wide.h"

#include <uv.h>

#include <ctype.h>

static const char *const STARTABLE[] = {".com", ".exe", ".bat", ".cmd", NULL};

static Str lower_case(Arena *out, Str text) {
    StrBuf lower = {.arena = out};
    for (size_t i = 0; i < text.len; i++)
        strbuf_add_byte(&lower, (char)tolower((unsigned char)text.ptr[i]));
    return strbuf_str(&lower);
}

// Never the bare name: beside `tool.cmd`, npm puts a `tool` that is a script for sh.
StrList program_file_names(Arena *out, const Host *host, Str name) {
    StrList names = {0};
    if (str_is_any(lower_case(out, path_extension(name)), STARTABLE)) array_push(out, &names, name);
    Str extensions = lower_case(out, host->variable(host, out, S("PATHEXT")));
    if (extensions.len == 0) extensions = S(".com;.exe;.bat;.cmd");
    while (extensions.len > 0) {
        Str extension = str_trim(str_cut(&extensions, ';'));
        if (str_is_any(extension, STARTABLE))
            array_push(out, &names, str_concat(out, name, extension));
    }
    return names;
}

static void *find_value(Arena *scratch, const void *resource, Str key) {
    void *value = NULL;
    UINT size = 0;
    return VerQueryValueW(resource, wide_from(scratch, key, NULL), &value, &size) && size ? value
                                                                                          : NULL;
}

// A version manager's stand-in has the program's name, but a version of its own.
static bool describes(Arena *scratch, const void *resource, Str name) {
    const WORD *language = find_value(scratch, resource, S("\\VarFileInfo\\Translation"));
    if (!language) return false;
    Str key = str_format(scratch, "\\StringFileInfo\\%04x%04x\\OriginalFilename", language[0],
                         language[1]);
    const WCHAR *original = find_value(scratch, resource, key);
    return original && compare_ignoring_case(wide_to_str(scratch, original), name) == 0;
}

Str program_version(Arena *out, Str path) {
    const WCHAR *name = wide_from(out, path, NULL);
    DWORD size = GetFileVersionInfoSizeW(name, NULL);
    if (size == 0) return S("");
    void *resource = arena_new_array(out, uint64_t, size / sizeof(uint64_t) + 1);
    if (!GetFileVersionInfoW(name, 0, size, resource) || !describes(out, resource, path_name(path)))
        return S("");
    const VS_FIXEDFILEINFO *file = find_value(out, resource, S("\\"));
    if (!file) return S("");
    return str_format(out, "%u.%u.%u", HIWORD(file->dwFileVersionMS), LOWORD(file->dwFileVersionMS),
                      HIWORD(file->dwFileVersionLS));
}

// A third each for the files, the pattern, and the rest with the quoting.
size_t program_argument_budget(Str path, bool is_typed_in_shell) {
    bool passes_cmd = is_typed_in_shell || is_batch_file(path) || !path_is_absolute(path);
    return (passes_cmd ? LONGEST_CMD_LINE : LONGEST_COMMAND_LINE) / 3;
}

static void exit_alike(uv_process_t *process, int64_t code, int signal_number) {
    (void)process;
    (void)signal_number;
    ExitProcess((UINT)code);
}

// Windows cannot replace a process. libuv ends the child if jtr is ended first.
int program_become(char **argv) {
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = 0}}, {UV_INHERIT_FD, {.fd = 1}}, {UV_INHERIT_FD, {.fd = 2}}};
    uv_process_options_t options = {exit_alike, argv[0], argv, .stdio_count = 3, .stdio = streams};
    uv_process_t process;
    int status = uv_spawn(uv_default_loop(), &process, &options);
    return status < 0 ? status : uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
