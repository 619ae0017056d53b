// The folders that one decision has read. Deleted files are put back, so imports can lead to them.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "os/host.h"

typedef struct Entry Entry;
typedef struct Change Change;
typedef Array(Entry *) EntryList;

struct Entry {
    Str path; // real
    Str name;
    FileKind kind;     // FILE_ABSENT for a deleted path, which may have been a file or a folder
    Entry *parent;     // NULL at the top
    bool is_deleted;   // also set for a missing folder above a deleted path
    bool is_installed; // it is inside node_modules
    Change *change;    // NULL when it has not changed

    bool is_link;
    bool is_listed;
    bool has_json;
    Entry *target; // of a link, once known
    Entry *next_with_stem;
    const Json *json;
    EntryList entries;
    Map by_name;
    Map by_stem;
};

typedef struct {
    Arena *arena;
    const Host *host;
    Str root; // the workspace's
    Map tops;
} Disk;

// These follow links, and give NULL for what is missing. A path below a deleted entry gives that.
Entry *disk_child(Disk *disk, Entry *folder, Str name);
// `folder` may be NULL, and does not matter for an absolute path.
Entry *disk_find(Disk *disk, Entry *folder, Str path);
Entry *disk_follow(Disk *disk, Entry *entry);
// As disk_find, but what is not there is added as deleted.
Entry *disk_find_or_add(Disk *disk, Str path);

// The first of the entries whose names equal `name` up to the first dot. Links are not followed.
Entry *disk_with_stem(Disk *disk, Entry *folder, Str name);
// Whether a folder belongs to installed packages or to version control.
bool disk_skips_folder(const Entry *folder);
// Adds the files below a folder, except in such folders.
void disk_add_files(Disk *disk, Entry *folder, EntryList *files);
// The entries of a folder. Links are not followed.
EntryList disk_list(Disk *disk, Entry *folder);

// NULL if the file is NULL, missing or broken. Comments are allowed.
const Json *disk_json(Disk *disk, Entry *file);
const Json *disk_manifest(Disk *disk, Entry *folder); // its package.json
// The nearest folder around `entry` that holds a package.json; failing that, the workspace's root.
Entry *disk_package_of(Disk *disk, Entry *entry);
// The parent, while that is inside the workspace or `folder` is not.
Entry *disk_outer(const Disk *disk, const Entry *folder);

static inline bool entry_is_file(const Entry *entry) {
    return entry && entry->kind == FILE_REGULAR;
}

static inline bool entry_is_folder(const Entry *entry) {
    return entry && entry->kind == FILE_FOLDER;
}
