#include "impact/disk.h"

#include "base/path.h"
#include "os/text.h"

static Str stem_of(Str name) {
    return str_slice(name, 0, name.len ? str_find(name, S("."), 1) : 0);
}

static Entry *add_entry(Disk *disk, Entry *folder, Str name, FileKind kind) {
    Arena *arena = disk->arena;
    Entry *entry = arena_new(arena, Entry);
    entry->path = path_child(arena, folder->path, name);
    entry->name = str_skip(entry->path, entry->path.len - name.len);
    entry->kind = kind;
    entry->parent = folder;
    entry->is_installed = folder->is_installed || (str_is(folder->name, "node_modules") &&
                                                   !path_is_inside(disk->root, folder->path));
    entry->next_with_stem = map_get(&folder->by_stem, stem_of(name));
    map_put(arena, &folder->by_stem, stem_of(entry->name), entry);
    map_put(arena, &folder->by_name, entry->name, entry);
    array_push(arena, &folder->entries, entry);
    return entry;
}

EntryList disk_list(Disk *disk, Entry *folder) {
    if (folder->is_listed || !entry_is_folder(folder) || folder->is_deleted) return folder->entries;
    folder->is_listed = true;
    ScopedArena scratch = {0};
    FolderResult listing = disk->host->read_folder(disk->host, &scratch, folder->path);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry found = listing.entries.items[i];
        if (found.is_link)
            found.kind =
                disk->host->kind_of(disk->host, path_child(&scratch, folder->path, found.name));
        if (found.kind == FILE_ABSENT || map_get(&folder->by_name, found.name)) continue;
        add_entry(disk, folder, found.name, found.kind)->is_link = found.is_link;
    }
    return folder->entries;
}

// Looks up one name without listing the folder, which may be huge or unreadable.
static Entry *probe(Disk *disk, Entry *folder, Str name) {
    static const Entry missing = {0};
    const Host *host = disk->host;
    Str path = path_child(disk->arena, folder->path, name);
    FileKind kind = host->kind_of(host, path);
    if (kind == FILE_ABSENT) {
        map_put(disk->arena, &folder->by_name, path_name(path), (void *)&missing);
        return NULL;
    }
    Entry *entry = add_entry(disk, folder, name, kind);
    entry->is_link = !str_eq(host->real_path(host, disk->arena, path), path);
    return entry;
}

Entry *disk_follow(Disk *disk, Entry *entry) {
    if (!entry || !entry->is_link) return entry;
    if (!entry->target) {
        entry->target = entry; // ends a cycle
        Str real = disk->host->real_path(disk->host, disk->arena, entry->path);
        Entry *target = real.len ? disk_find(disk, NULL, real) : NULL;
        if (target) entry->target = target;
    }
    return entry->target;
}

Entry *disk_child(Disk *disk, Entry *folder, Str name) {
    if (!folder || folder->kind == FILE_ABSENT) return folder;
    if (!entry_is_folder(folder)) return NULL;
    if (!folder->is_listed && path_is_inside(folder->path, disk->root) &&
        !str_is(folder->name, "node_modules"))
        disk_list(disk, folder);
    Entry *entry = map_get(&folder->by_name, name);
    if (!entry && !folder->is_listed && !folder->is_deleted) entry = probe(disk, folder, name);
    return entry && entry->path.len ? disk_follow(disk, entry) : NULL;
}

// Takes the root off an absolute path.
static Entry *take_top(Disk *disk, Str *path) {
    Str top = str_slice(*path, 0, str_find(*path, S("/"), 0) + 1);
    *path = str_skip(*path, top.len);
    Entry *entry = map_add(disk->arena, &disk->tops, top, sizeof(Entry));
    if (!entry->path.len) *entry = (Entry){.path = str_copy(disk->arena, top), .kind = FILE_FOLDER};
    return entry;
}

Entry *disk_find(Disk *disk, Entry *folder, Str path) {
    Entry *entry = path_is_absolute(path) ? take_top(disk, &path) : folder;
    while (entry && path.len) {
        Str name = str_cut(&path, '/');
        if (str_is(name, ".."))
            entry = entry->parent ? entry->parent : entry;
        else if (name.len && !str_is(name, "."))
            entry = disk_child(disk, entry, name);
    }
    return entry;
}

Entry *disk_find_or_add(Disk *disk, Str path) {
    Entry *entry = take_top(disk, &path);
    while (path.len) {
        Str name = str_cut(&path, '/');
        Entry *child = disk_child(disk, entry, name);
        if (!child) {
            child = add_entry(disk, entry, name, path.len ? FILE_FOLDER : FILE_ABSENT);
            child->is_deleted = true;
        }
        entry = child;
    }
    return entry;
}

Entry *disk_with_stem(Disk *disk, Entry *folder, Str name) {
    if (!entry_is_folder(folder)) return NULL;
    disk_list(disk, folder);
    return map_get(&folder->by_stem, stem_of(name));
}

bool disk_skips_folder(const Entry *folder) {
    static const char *const skipped[] = {"node_modules", ".git", ".hg", ".jj", ".svn", NULL};
    return folder->is_installed || str_is_any(folder->name, skipped);
}

void disk_add_files(Disk *disk, Entry *folder, EntryList *files) {
    EntryList entries = disk_list(disk, folder);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        if (!entry_is_folder(entry))
            array_push(disk->arena, files, disk_follow(disk, entry));
        else if (!entry->is_link && !disk_skips_folder(entry))
            disk_add_files(disk, entry, files);
    }
}

const Json *disk_json(Disk *disk, Entry *file) {
    if (!entry_is_file(file)) return NULL;
    if (!file->has_json) {
        file->has_json = true;
        Str text = host_read_text(disk->host, disk->arena, file->path).text;
        file->json = json_parse(disk->arena, text, JSON_WITH_COMMENTS).root;
    }
    return file->json;
}

const Json *disk_manifest(Disk *disk, Entry *folder) {
    return disk_json(disk, disk_child(disk, folder, S("package.json")));
}

Entry *disk_outer(const Disk *disk, const Entry *folder) {
    return str_eq(folder->path, disk->root) ? NULL : folder->parent;
}

Entry *disk_package_of(Disk *disk, Entry *entry) {
    for (Entry *folder = entry->parent; folder; folder = disk_outer(disk, folder)) {
        if (entry_is_file(disk_child(disk, folder, S("package.json")))) return folder;
    }
    return disk_find_or_add(disk, disk->root);
}
