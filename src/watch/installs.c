#include "watch/installs.h"

#include "base/path.h"
#include "os/files.h"

// Other names that start with a dot are caches, which tools write during runs.
static bool shows_install(Str name) {
    static const char *const records[] = {".package-lock.json", ".modules.yaml", ".yarn-integrity",
                                          ".yarn-state.yml",    ".pnpm",         NULL};
    return !str_starts_with(name, S(".")) || str_is_any(name, records);
}

Str install_folder_of(Str path) {
    if (str_is(path_name(path), "node_modules")) return path;
    Str folder = path_parent(path);
    if (str_starts_with(path_name(folder), S("@"))) folder = path_parent(folder);
    return str_is(path_name(folder), "node_modules") && shows_install(path_name(path)) ? folder
                                                                                       : S("");
}

// A link counts by its text, because it may lead to a folder in which a person works.
uint64_t install_digest(Arena *out, const Host *host, Str folder, StrList *folders) {
    ScopedArena scratch = {0};
    array_push(out, folders, str_copy(out, folder));
    FolderResult listing = host->read_folder(host, &scratch, folder);
    uint64_t digest = 0;
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (!shows_install(entry.name)) continue;
        Str path = path_child(&scratch, folder, entry.name);
        bool is_scope = entry.name.ptr[0] == '@' && str_is(path_name(folder), "node_modules");
        uint64_t state = is_scope        ? install_digest(out, host, path, folders)
                         : entry.is_link ? str_hash(file_link_target(&scratch, path))
                                         : (uint64_t)file_facts(path).changed_at;
        digest += str_hash(str_concat(&scratch, entry.name, (Str){(char *)&state, sizeof state}));
    }
    return digest;
}
