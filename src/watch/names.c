#include "watch/names.h"

#include "base/path.h"

static bool any_fits(Str name, bool (*fits)(Str, Str), const char *const *parts) {
    for (; *parts; parts++) {
        if (fits(name, str_from(*parts))) return true;
    }
    return false;
}

bool name_is_never_watched(Str path) {
    static const char *const names[] = {"node_modules", ".git", ".hg",   ".sl",
                                        ".svn",         ".jj",  ".yarn", NULL};
    return str_is_any(path_name(path), names);
}

bool name_is_litter(Str path) {
    static const char *const names[] = {"4913", ".DS_Store", ".eslintcache", ".gitignore", NULL};
    static const char *const starts[] = {".#", ".goutputstream-", ".nfs", NULL};
    static const char *const ends[] = {"~",    "#",    ".swp", ".swo", ".swx",         "-swp",
                                       "swap", "tmp",  ".bak", ".log", ".tsbuildinfo", "___",
                                       ".bck", ".pid", NULL};
    static const char *const middles[] = {".tmp.", ".timestamp-", NULL};
    Str name = path_name(path);
    return str_is_any(name, names) || any_fits(name, str_starts_with, starts) ||
           any_fits(name, str_ends_with, ends) || any_fits(name, str_contains, middles);
}

bool name_is_log(Str path) {
    return str_ends_with(path, S(".log"));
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
    return any_fits(path, str_ends_with, ends) || any_fits(path, str_contains, folders);
}

bool name_is_env_file(Str path) {
    Str name = path_name(path);
    return (str_is(name, ".env") || str_starts_with(name, S(".env."))) && !name_is_litter(path);
}

bool name_is_setting(Str path) {
    static const char *const names[] = {"package.json", "jtr.json", "project.json", NULL};
    static const char *const parts[] = {"config", "-lock.", ".lock", "rc.", "workspace", NULL};
    Str name = path_name(path);
    return str_is_any(name, names) || any_fits(name, str_contains, parts) ||
           (str_starts_with(name, S(".")) && str_ends_with(name, S("rc"))) ||
           name_is_env_file(path);
}
