#include "os/host_testing.h"

#include "base/map.h"
#include "base/path.h"

enum { LINK_LIMIT = 40 };

typedef struct {
    Str path;
    FileKind kind;
    Str text;
    Str link_target; // empty unless it is a link
    StrList names;   // of a folder, sorted
} Entry;

typedef struct {
    Host host;
    Map entries;
    Map variables;
} MemoryHost;

static const Entry *follow(const MemoryHost *memory, Arena *scratch, Str path, int *links_left) {
    path = path_normalize(scratch, path);
    if (path_is_root(path) || !path_is_absolute(path)) return map_get(&memory->entries, path);
    const Entry *folder = follow(memory, scratch, path_parent(path), links_left);
    if (!folder) return NULL;
    const Entry *entry =
        map_get(&memory->entries, path_child(scratch, folder->path, path_name(path)));
    if (!entry || entry->link_target.len == 0) return entry;
    if ((*links_left)-- == 0) return NULL;
    return follow(memory, scratch, path_resolve(scratch, folder->path, entry->link_target),
                  links_left);
}

static const Entry *find(const Host *host, Str path) {
    ScopedArena scratch = {0};
    int links_left = LINK_LIMIT;
    return follow((const MemoryHost *)host, &scratch, path, &links_left);
}

static FileKind kind_of(const Host *host, Str path) {
    const Entry *entry = find(host, path);
    return entry ? entry->kind : FILE_ABSENT;
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    const Entry *entry = find(host, path);
    FileResult file = {0};
    if (!entry)
        file.error = host_read_error(out, ERROR_ABSENT, path, "no such file or directory");
    else if (entry->kind != FILE_REGULAR)
        file.error = host_read_error(out, ERROR_IO, path, "it is not a regular file");
    else if (entry->text.len > HOST_FILE_LIMIT)
        file.error = host_read_error(out, ERROR_TOO_LARGE, path, "it is larger than 16 MiB");
    else
        file.text = str_copy(out, entry->text);
    return file;
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    const Entry *entry = find(host, path);
    if (!entry || entry->kind != FILE_FOLDER)
        return (FolderResult){.error =
                                  host_read_error(out, ERROR_ABSENT, path, "no such directory")};
    FolderResult folder = {0};
    for (size_t i = 0; i < entry->names.count; i++) {
        Str name = entry->names.items[i];
        Str child_path = path_child(out, entry->path, name);
        const Entry *child = map_get(&((const MemoryHost *)host)->entries, child_path);
        bool is_link = child->link_target.len > 0;
        array_push(out, &folder.entries,
                   (FolderEntry){name, is_link ? FILE_OTHER : child->kind, is_link});
    }
    return folder;
}

static Str real_path(const Host *host, Arena *out, Str path) {
    const Entry *entry = find(host, path);
    return entry ? str_copy(out, entry->path) : S("");
}

static Str variable(const Host *host, Arena *out, Str name) {
    const char *value = map_get(&((const MemoryHost *)host)->variables, name);
    return value ? str_copy(out, str_from(value)) : (Str){0};
}

// A new entry is a folder until the caller says otherwise.
static Entry *add_entry(Arena *out, MemoryHost *memory, Str path) {
    Entry *entry = map_get(&memory->entries, path);
    if (entry) return entry;
    entry = arena_copy(out, (Entry){.path = path, .kind = FILE_FOLDER});
    map_put(out, &memory->entries, path, entry);
    if (path_is_root(path) || !path_is_absolute(path)) return entry;
    Entry *folder = add_entry(out, memory, path_parent(path));
    array_push(out, &folder->names, path_name(path));
    strlist_sort(folder->names);
    return entry;
}

const Host *host_in_memory(Arena *out, const char *const *files) {
    MemoryHost *memory = arena_new(out, MemoryHost);
    memory->host = (Host){read_file, read_folder, kind_of, real_path, variable};
    add_entry(out, memory, S("/"));
    for (; files && files[0]; files += 2) {
        Str path = str_copy(out, str_from(files[0]));
        Str text = str_copy(out, str_from(files[1]));
        if (str_starts_with(path, S("$"))) {
            map_put(out, &memory->variables, str_skip(path, 1), (void *)text.ptr);
            continue;
        }
        Entry *entry = add_entry(out, memory, path_normalize(out, path));
        entry->kind = FILE_REGULAR;
        entry->text = text;
        entry->link_target = str_starts_with(text, S("-> ")) ? str_skip(text, 3) : S("");
    }
    return &memory->host;
}
