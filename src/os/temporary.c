#include "os/temporary.h"

#include "base/path.h"
#include "os/host.h"
#include "os/writing.h"

#include <stdlib.h>
#include <uv.h>

#define NAME_START "jtr-tmp."
#define NAME_PATTERN NAME_START "XXXXXX"
#define OWNER_FILE "owner"

// Another jtr's sweep can take a new folder before it is claimed.
enum { MOST_ATTEMPTS = 5 };

static Str parent_folder(Arena *out) {
    char path[4096] = "";
    size_t size = sizeof(path);
    return uv_os_tmpdir(path, &size) == 0 ? str_copy(out, (Str){path, size}) : S("");
}

// Names the machine and, on Linux, the container in which this process's id has its meaning.
static Str process_id_scope(Arena *out) {
    char host[UV_MAXHOSTNAMESIZE] = "";
    (void)uv_os_gethostname(host, &(size_t){sizeof(host)});
    uv_fs_t request;
    bool has_namespace = uv_fs_readlink(NULL, &request, "/proc/self/ns/pid", NULL) == 0;
    Str scope = str_format(out, "%s %s", host, has_namespace ? (const char *)request.ptr : "");
    uv_fs_req_cleanup(&request);
    return scope;
}

// This stands in for a lock. A reused id only keeps the folder for longer.
static void note_owner(Arena *scratch, Str folder) {
    Str scope = process_id_scope(scratch);
    (void)file_write(scratch, path_child(scratch, folder, S(OWNER_FILE)),
                     str_format(scratch, "%d\n%.*s", (int)uv_os_getpid(), STR_ARG(scope)));
}

static bool owner_is_gone(Arena *scratch, Str folder) {
    if (!folder_is_private(scratch, folder)) return false;
    Str path = path_child(scratch, folder, S(OWNER_FILE));
    Str scope = host_system.read_file(&host_system, scratch, path).text;
    int id = (int)strtol(str_to_c(scratch, str_cut(&scope, '\n')), NULL, 10);
    return id > 0 && str_eq(scope, process_id_scope(scratch)) && uv_kill(id, 0) == UV_ESRCH;
}

// Returns libuv's status.
static int make_and_claim(Arena *out, Str parent, TemporaryFolder *folder) {
    uv_fs_t request;
    Str pattern = str_format(out, "%.*s/" NAME_PATTERN, STR_ARG(parent));
    int status = uv_fs_mkdtemp(NULL, &request, pattern.ptr, NULL);
    Str path = status ? S("") : host_system.real_path(&host_system, out, str_from(request.path));
    uv_fs_req_cleanup(&request);
    if (status) return status;
    folder->claim = path.len ? folder_claim(out, path) : CLAIM_REFUSED;
    if (folder->claim == CLAIM_REFUSED) return UV_EBUSY;
    if (folder->claim == CLAIM_UNSUPPORTED) note_owner(out, path);
    folder->path = path;
    return 0;
}

TemporaryFolder temporary_folder_make(Arena *out) {
    Str parent = parent_folder(out);
    TemporaryFolder folder = {0};
    int status = UV_EBUSY;
    for (int i = 0; i < MOST_ATTEMPTS && status == UV_EBUSY; i++)
        status = parent.len ? make_and_claim(out, parent, &folder) : UV_ENOENT;
    if (status == 0) return folder;
    folder.error =
        (Error){.code = ERROR_IO,
                .message = str_format(out,
                                      "cannot make a folder in %.*s (%s). Set TMPDIR to a "
                                      "folder that you can write to.",
                                      STR_ARG(parent), uv_strerror(status))};
    return folder;
}

void temporary_folder_remove(TemporaryFolder folder) {
    if (folder.path.len == 0) return;
    file_remove(folder.path);
    folder_release(folder.claim);
}

void temporary_folders_sweep(void) {
    ScopedArena scratch = {0};
    Str parent = parent_folder(&scratch);
    uv_fs_t request;
    if (uv_fs_scandir(NULL, &request, str_to_c(&scratch, parent), 0, NULL) > 0) {
        for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
            Str name = str_from(entry.name);
            if (name.len != S(NAME_PATTERN).len || !str_starts_with(name, S(NAME_START))) continue;
            Str path = path_child(&scratch, parent, name);
            intptr_t claim = folder_claim(&scratch, path);
            if (claim >= 0 || (claim == CLAIM_UNSUPPORTED && owner_is_gone(&scratch, path)))
                temporary_folder_remove((TemporaryFolder){.path = path, .claim = claim});
        }
    }
    uv_fs_req_cleanup(&request);
}
