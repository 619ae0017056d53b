#include "os/cache.h"

#include "base/number.h"
#include "base/path.h"
#include "os/files.h"
#include "os/fs_request.h"

#include <stdlib.h>
#include <time.h>

enum { LARGEST_FILE = 1 << 30, DEFAULT_LIMIT_MB = 512, HASH_DIGITS = 16 };
enum { MINUTE = 60, HOUR = 3600, MONTH = 30 * 24 * HOUR };

Str cache_read(Arena *out, Str path) {
    FileResult file = file_read_large(out, path, LARGEST_FILE);
    if (file.error.code) return S("");
    // Many file systems keep no time of access, so the mtime stands in for it.
    uv_fs_t request;
    const char *name = system_name(out, path);
    double now = (double)time(NULL);
    if (finish(&request, uv_fs_stat(NULL, &request, name, NULL)) == 0 &&
        now - (double)request.statbuf.st_mtim.tv_sec > MINUTE)
        (void)finish(&request, uv_fs_utime(NULL, &request, name, now, now, NULL));
    return file.text;
}

// JTR_CACHE_DIR may name a folder that has other things in it, so only what is named as jtr names
// it is ever removed: one of these prefixes, then a hash.
typedef struct {
    const char *prefix;
    bool is_evicted;  // otherwise it is small, a run may be relying on it, and only age removes it
    int64_t lifetime; // in seconds since its last use
} Store;

// Nothing writes to "debug" any more, but its files hold values from env files.
static const Store STORES[] = {
    {"trees/", true, MONTH},       {"folders/", true, MONTH},   {"coverage/", true, MONTH},
    {"compiled/", true, MONTH},    {"verdicts/", false, MONTH}, {"debug/", false, INT64_MIN},
    {"reporters-", false, MONTH},  {"observed/", true, MONTH},  {"recordings/", true, MONTH},
    {"attachments/", true, MONTH},
};

typedef struct {
    Str path;
    uint64_t size;
    int64_t used; // in seconds
    const Store *store;
} StoredFile;

typedef struct {
    Arena arena;
    Array(StoredFile) files;
    StrList folders; // each after those inside it
} Contents;

static void add_all_in(Contents *contents, const Store *store, Str path) {
    Arena *arena = &contents->arena;
    uv_stat_t found;
    if (!stat_path(uv_fs_lstat, path, &found)) return;
    if ((found.st_mode & S_IFMT) != S_IFDIR) {
        int64_t read = found.st_atim.tv_sec;
        int64_t written = found.st_mtim.tv_sec;
        array_push(arena, &contents->files,
                   (StoredFile){path, found.st_size, read > written ? read : written, store});
        return;
    }
    FolderResult listing = host_system.read_folder(&host_system, arena, path);
    for (size_t i = 0; i < listing.entries.count; i++)
        add_all_in(contents, store, path_child(arena, path, listing.entries.items[i].name));
    if (listing.entries.count > 0) array_push(arena, &contents->folders, path);
}

static void add_store(Contents *contents, const Store *store, Str cache) {
    Arena *arena = &contents->arena;
    Str start = str_format(arena, "%.*s/%s", STR_ARG(cache), store->prefix);
    Str folder = str_slice(start, 0, str_find_last(start, '/'));
    FolderResult listing = host_system.read_folder(&host_system, arena, folder);
    for (size_t i = 0; i < listing.entries.count; i++) {
        Str path = path_child(arena, folder, listing.entries.items[i].name);
        if (str_starts_with(path, start) &&
            strspn(str_to_c(arena, str_skip(path, start.len)), "0123456789abcdef") >= HASH_DIGITS)
            add_all_in(contents, store, path);
    }
}

static int compare_use(const void *a, const void *b) {
    int64_t left = ((const StoredFile *)a)->used;
    int64_t right = ((const StoredFile *)b)->used;
    return (left < right) - (left > right);
}

static uint64_t limit_of(Arena *scratch, const Host *host) {
    Str chosen = host->variable(host, scratch, S("JTR_CACHE_MB"));
    double megabytes = chosen.len > 0 ? number_from_text(chosen) : DEFAULT_LIMIT_MB;
    return (uint64_t)((megabytes >= 0 && megabytes < 1e9 ? megabytes : DEFAULT_LIMIT_MB) * 1e6);
}

static void remove_surplus(Contents *contents, uint64_t limit) {
    uv_fs_t request;
    array_sort(contents->files, compare_use);
    uint64_t total = 0;
    for (size_t i = 0; i < contents->files.count; i++) {
        if (!contents->files.items[i].store->is_evicted) total += contents->files.items[i].size;
    }
    int64_t now = time(NULL);
    bool has_removed = false;
    for (size_t i = 0; i < contents->files.count; i++) {
        StoredFile file = contents->files.items[i];
        // A file that could never fit must not push out the others.
        if (file.store->is_evicted && file.size <= limit) total += file.size;
        bool fits = !file.store->is_evicted || (total <= limit && file.size <= limit);
        if (fits && now - file.used < file.store->lifetime) continue;
        has_removed |=
            finish(&request,
                   uv_fs_unlink(NULL, &request, str_to_c(&contents->arena, file.path), NULL)) == 0;
    }
    for (size_t i = 0; has_removed && i < contents->folders.count; i++) {
        const char *name = str_to_c(&contents->arena, contents->folders.items[i]);
        (void)finish(&request, uv_fs_rmdir(NULL, &request, name, NULL)); // only if it is empty
    }
}

void cache_trim(const Host *host, Str folder) {
    Contents contents = {0};
    for (size_t i = 0; i < COUNT_OF(STORES); i++) add_store(&contents, &STORES[i], folder);
    remove_surplus(&contents, limit_of(&contents.arena, host));
    arena_free(&contents.arena);
}

void cache_trim_if_due(const Host *host, Str folder) {
    ScopedArena scratch = {0};
    uv_stat_t found;
    Str marker = path_child(&scratch, folder, S("last-trim"));
    bool is_due = stat_path(uv_fs_lstat, marker, &found)
                      ? llabs((int64_t)time(NULL) - found.st_mtim.tv_sec) >= HOUR
                      : host_system.kind_of(&host_system, folder) == FILE_FOLDER;
    if (is_due && cache_write(marker, S(""))) cache_trim(host, folder);
}
