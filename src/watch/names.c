#include "watch/names.h"

#include "base/path.h"

bool name_is_litter(Str path) {
    static const char *const names[] = {"4913", ".DS_Store", ".eslintcache", ".gitignore", NULL};
    static const char *const starts[] = {".#", ".goutputstream-", ".nfs", NULL};
    static const char *const ends[] = {"~",    "#",    ".swp", ".swo", ".swx",         "-swp",
                                       "swap", "tmp",  ".bak", ".log", ".tsbuildinfo", "___",
                                       ".bck", ".pid", NULL};
    static const char *const middles[] = {".tmp.", ".timestamp-", NULL};
    Str name = path_name(path);
    return str_is_any(name, names) || str_starts_with_any(name, starts) ||
           str_ends_with_any(name, ends) || str_contains_any(name, middles);
}

bool name_is_output_folder(Str path) {
    static const char *const names[] = {"coverage", ".nyc_output", "test-results", "dist",
                                        ".cache",   ".turbo",      ".next",        ".nuxt",
                                        ".nx",      ".idea",       ".vscode",      NULL};
    return str_is_any(path_name(path), names);
}

bool name_is_snapshot(Str path) {
    static const char *const ends[] = {".snap", ".snapshot", NULL};
    static const char *const folders[] = {"/__snapshots__/", "-snapshots/", NULL};
    return str_ends_with_any(path, ends) || str_contains_any(path, folders);
}

bool name_is_env_file(Str path) {
    Str name = path_name(path);
    return (str_is(name, ".env") || str_starts_with(name, S(".env."))) && !name_is_litter(path);
}

bool name_is_setting(Str path) {
    static const char *const names[] = {"package.json", "jtr.json", "project.json", NULL};
    static const char *const parts[] = {"config", "-lock.", ".lock", "rc.", "workspace", NULL};
    Str name = path_name(path);
    return str_is_any(name, names) || str_contains_any(name, parts) ||
           (str_starts_with(name, S(".")) && str_ends_with(name, S("rc"))) ||
           name_is_env_file(path);
}
