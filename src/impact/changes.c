#include "impact/changes.h"

#include "base/path.h"
#include "eval/resolve.h"
#include "impact/impact.h"

static bool name_is_settings(Str name) {
    static const char *const manifests[] = {
        "package.json",  "jtr.json", "project.json", "nx.json", "tsconfig.json",
        "jsconfig.json", NULL};
    static const char *const installs[] = {"package-lock.json", "npm-shrinkwrap.json",
                                           "pnpm-lock.yaml", "pnpm-workspace.yaml", NULL};
    static const char *const dotfiles[] = {
        ".nvmrc",      ".node-version", ".tool-versions",  ".npmrc",
        ".yarnrc.yml", ".swcrc",        ".browserslistrc", NULL};
    static const char *const endings[] = {".lock", ".lockb", ".env", NULL};
    static const char *const stems[] = {
        ".env.",        ".babelrc",        "babel.config.",
        ".pnp.",        "postcss.config.", "svelte.config.",
        "next.config.", "craco.config.",   "config-overrides.",
        NULL,
    };
    static const char *const samples[] = {".example", ".sample", ".template", NULL};
    return str_is_any(name, manifests) || str_is_any(name, installs) ||
           str_is_any(name, dotfiles) || str_ends_with_any(name, endings) ||
           (str_starts_with_any(name, stems) && !str_is_any(path_extension(name), samples));
}

bool entry_is_patch(const Entry *file) {
    return str_is(path_extension(file->name), ".patch") && file->parent &&
           str_is(file->parent->name, "patches");
}

static Str below_root(const Disk *disk, Str path) {
    return path_is_inside(path, disk->root) ? str_skip(path, disk->root.len) : path;
}

bool impact_names_fixture(Str path) {
    static const char *const marks[] = {"fixture", "Fixture", "testdata",  "test-data", "test_data",
                                        "/cases/", "/golden", "/samples/", NULL};
    return str_contains_any(path, marks);
}

bool path_is_fixture(const Disk *disk, Str path) {
    return impact_names_fixture(below_root(disk, path));
}

static bool is_test_name(Str name) {
    static const char *const marks[] = {".test.", ".spec.", "_test.", "_spec.", ".test-d.", NULL};
    return extension_is_script(path_extension(name)) && str_contains_any(name, marks);
}

bool path_is_for_tests(const Disk *disk, Str path) {
    static const char *const folders[] = {
        "/test/",    "/tests/",     "/__tests__/", "/spec/",        "/e2e/", "/testing/",
        "test-util", "test-helper", "/helpers/",   "/integration/", NULL};
    return is_test_name(path_name(path)) || str_contains_any(below_root(disk, path), folders);
}

static bool is_temporary(Str name) {
    static const char *const extensions[] = {".swp",  ".swo", ".swx",         ".tmp",
                                             ".orig", ".rej", ".tsbuildinfo", NULL};
    return str_is_any(path_extension(name), extensions) || str_ends_with(name, S("~")) ||
           str_starts_with(name, S(".#")) || str_is(name, ".DS_Store");
}

static bool is_for_people(Disk *disk, Entry *file) {
    static const char *const stems[] = {"README",        "readme",  "Readme",       "CHANGELOG",
                                        "LICENSE",       "LICENCE", "CONTRIBUTING", ".git",
                                        ".editorconfig", NULL};
    static const char *const folders[] = {"/.git/",       "/.github/", "/.vscode/", "/.idea/",
                                          "/.changeset/", "/.husky/",  NULL};
    Str path = below_root(disk, file->path);
    Str extension = path_extension(path);
    if (extension_is_script(extension)) return false;
    if (str_starts_with_any(file->name, stems) || str_contains_any(path, folders)) return true;
    return str_is(extension, ".log") || str_is(extension, ".md");
}

static Purpose purpose_of(Disk *disk, Entry *file) {
    static const char *const components[] = {".vue", ".svelte", ".astro", NULL};
    Str name = file->name;
    Str extension = path_extension(name);
    bool is_fixture = path_is_fixture(disk, file->path);
    if (is_temporary(name)) return PURPOSE_INERT;
    if (name_is_settings(name) || (entry_is_patch(file) && !is_fixture)) return PURPOSE_SETTINGS;
    if (str_is(extension, ".snap") || str_is(extension, ".snapshot")) return PURPOSE_SNAPSHOT;
    if (!is_fixture && is_for_people(disk, file)) return PURPOSE_INERT;
    if (!extension_is_script(extension) && !str_is_any(extension, components)) return PURPOSE_DATA;
    return !is_fixture && is_test_name(name) ? PURPOSE_TEST : PURPOSE_CODE;
}

void change_note(Arena *out, Map *by_folder, const Entry *folder, Change *change) {
    if (!map_get(by_folder, folder->path)) map_put(out, by_folder, folder->path, change);
}

Change *change_around(const Map *by_folder, const Entry *entry) {
    for (; entry && by_folder->count; entry = entry->parent) {
        Change *change = map_get(by_folder, entry->path);
        if (change) return change;
    }
    return NULL;
}

ChangeList changes_new(Disk *disk, StrList paths) {
    ChangeList changes = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (!path_is_absolute(paths.items[i])) continue;
        Entry *entry = disk_find_or_add(disk, path_normalize(disk->arena, paths.items[i]));
        EntryList files = {0};
        if (entry_is_folder(entry))
            disk_add_files(disk, entry, &files);
        else
            array_push(disk->arena, &files, entry);
        for (size_t j = 0; j < files.count; j++) {
            Entry *file = files.items[j];
            if (file->change) continue;
            file->change = arena_copy(
                disk->arena, (Change){file, paths.items[i], .purpose = purpose_of(disk, file)});
            array_push(disk->arena, &changes, file->change);
        }
    }
    return changes;
}

// Tests and tools write many ignored files, so only an env file counts without a link to it.
Change *change_of_ignored(Disk *disk, Entry *file) {
    static const char *const endings[] = {".lock", ".lockb", "-lock.json", "-lock.yaml",
                                          ".log",  "cache",  NULL};
    if (is_temporary(file->name) || str_ends_with_any(file->name, endings)) return NULL;
    bool is_env = str_contains(file->name, S(".env")) && name_is_settings(file->name);
    file->change =
        arena_copy(disk->arena, (Change){file, file->path,
                                         .purpose = is_env ? PURPOSE_SETTINGS : PURPOSE_INERT});
    return file->change;
}
