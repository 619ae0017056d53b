// The real file system, on libuv's synchronous calls, which need no loop.
#include "os/host.h"

#include "base/path.h"
#include "os/files.h"
#include "os/fs_request.h"

Error host_read_error(Arena *out, ErrorCode code, Str path, const char *reason) {
    return (Error){code, str_format(out, "cannot read %.*s: %s", STR_ARG(path), reason),
                   (Location){.path = str_copy(out, path)}};
}

uint64_t folder_digest(FolderResult folder) {
    uint64_t digest = folder.error.code;
    for (size_t i = 0; i < folder.entries.count; i++) {
        FolderEntry entry = folder.entries.items[i];
        digest =
            hash_combine(digest, str_hash(entry.name) + (uint64_t)entry.kind * 2 + entry.is_link);
    }
    return digest;
}

static Error system_error(Arena *out, Str path, int status) {
    bool is_absent = status == UV_ENOENT || status == UV_ENOTDIR;
    char reason[128];
    uv_strerror_r(status, reason, sizeof(reason));
    return host_read_error(out, is_absent ? ERROR_ABSENT : ERROR_IO, path, reason);
}

static FileResult too_large(Arena *out, Str path, size_t limit) {
    Str reason = str_format(out, "it is larger than %zu MiB", limit >> 20);
    return (FileResult){.error = host_read_error(out, ERROR_TOO_LARGE, path, reason.ptr)};
}

// The size is only a first guess: a file can grow meanwhile, and some report none.
static FileResult read_to_end(Arena *out, Str path, uv_file file, size_t size, size_t limit) {
    size_t capacity = size + 1;
    char *text = arena_alloc_raw(out, capacity);
    size_t len = 0;
    for (;;) {
        uv_fs_t request;
        uv_buf_t room = uv_buf_init(text + len, (unsigned)(capacity - len));
        int count = finish(&request, uv_fs_read(NULL, &request, file, &room, 1, -1, NULL));
        if (count == UV_EINTR) continue;
        if (count < 0) return (FileResult){.error = system_error(out, path, count)};
        len += (size_t)count;
        if (len > limit) return too_large(out, path, limit);
        if (count == 0 || len == size) break;
        if (len < capacity) continue;
        text = arena_grow(out, text, capacity, capacity * 2);
        capacity *= 2;
    }
    text[len] = '\0';
    return (FileResult){.text = {text, len}};
}

static FileResult read_open_file(Arena *out, Str path, uv_file file, size_t limit) {
    uv_fs_t request;
    int status = finish(&request, uv_fs_fstat(NULL, &request, file, NULL));
    if (status < 0) return (FileResult){.error = system_error(out, path, status)};
    if (kind_of_mode(request.statbuf.st_mode) != FILE_REGULAR)
        return (FileResult){.error =
                                host_read_error(out, ERROR_IO, path, "it is not a regular file")};
    if (request.statbuf.st_size > limit) return too_large(out, path, limit);
    return read_to_end(out, path, file, (size_t)request.statbuf.st_size, limit);
}

FileResult file_read_large(Arena *out, Str path, size_t limit) {
    SystemPath buffer;
    uv_fs_t request;
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY;
    uv_file file = uv_fs_open(NULL, &request, platform_file_name(&buffer, path), flags, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file < 0) return (FileResult){.error = system_error(out, path, file)};
    FileResult result = read_open_file(out, path, file, limit);
    (void)finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return result;
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    (void)host;
    return file_read_large(out, path, HOST_FILE_LIMIT);
}

static FileKind kind_of(const Host *host, Str path) {
    (void)host;
    uv_stat_t found;
    return stat_path(uv_fs_stat, path, &found) ? kind_of_mode(found.st_mode) : FILE_ABSENT;
}

// Only an entry whose kind the file system does not keep costs a system call.
static FolderEntry describe_entry(Arena *out, Str folder, uv_dirent_t found) {
    FolderEntry entry = {str_copy(out, str_from(found.name)), FILE_OTHER,
                         .is_link = found.type == UV_DIRENT_LINK};
    if (found.type == UV_DIRENT_FILE) entry.kind = FILE_REGULAR;
    if (found.type == UV_DIRENT_DIR) entry.kind = FILE_FOLDER;
    if (found.type != UV_DIRENT_UNKNOWN) return entry;
    Str path = path_child(out, folder, entry.name);
    uv_stat_t own;
    entry.is_link = stat_path(uv_fs_lstat, path, &own) && (own.st_mode & S_IFMT) == S_IFLNK;
    if (!entry.is_link) entry.kind = kind_of(&host_system, path);
    return entry;
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    (void)host;
    SystemPath buffer;
    uv_fs_t request;
    FolderResult folder = {0};
    int count = uv_fs_scandir(NULL, &request, platform_file_name(&buffer, path), 0, NULL);
    if (count < 0) folder.error = system_error(out, path, count);
    if (count > 0) {
        folder.entries.capacity = (size_t)count;
        folder.entries.items = arena_new_array(out, FolderEntry, folder.entries.capacity);
        bool is_sorted = true; // libuv sorts on some systems only
        for (uv_dirent_t found; uv_fs_scandir_next(&request, &found) == 0;) {
            FolderEntry entry = describe_entry(out, path, found);
            if (folder.entries.count &&
                str_compare(array_last(&folder.entries).name, entry.name) > 0)
                is_sorted = false;
            array_push(out, &folder.entries, entry);
        }
        if (!is_sorted) array_sort(folder.entries, str_compare_keys);
    }
    uv_fs_req_cleanup(&request);
    return folder;
}

static Str real_path(const Host *host, Arena *out, Str path) {
    (void)host;
    SystemPath buffer;
    uv_fs_t request;
    const char *name = platform_file_name(&buffer, path);
    Str quick = platform_quick_real_path(out, name);
    if (quick.len > 0) return quick;
    int status = uv_fs_realpath(NULL, &request, name, NULL);
    Str real = status < 0 ? S("") : path_normalize(out, str_from(request.ptr));
    uv_fs_req_cleanup(&request);
    return real;
}

static Str no_variable(const Host *host, Arena *out, Str name) {
    (void)host, (void)out, (void)name;
    return (Str){0};
}

const Host host_system = {read_file, read_folder, kind_of, real_path, no_variable};
