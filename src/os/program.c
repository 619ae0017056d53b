#include "os/program.h"

#include "base/path.h"
#include "os/process_tree.h"

Str program_in(Arena *out, const Host *host, Str folder, Str name) {
    if (!path_is_absolute(folder)) return S("");
    StrList names = program_file_names(out, host, name);
    for (size_t i = 0; i < names.count; i++) {
        Str path = path_resolve(out, folder, names.items[i]);
        if (host->kind_of(host, path) == FILE_REGULAR) return path;
    }
    return S("");
}

Str program_on_path(Arena *out, const Host *host, Str folders, Str name) {
    Str found = S("");
    while (folders.len && !found.len) {
        Str folder = str_cut(&folders, process_path_separator);
        bool is_quoted = str_starts_with(folder, S("\"")) && str_ends_with(folder, S("\""));
        found = program_in(out, host, str_slice(folder, is_quoted, folder.len - is_quoted), name);
    }
    return found;
}
