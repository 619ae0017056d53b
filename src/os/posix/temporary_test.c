#include "base/check_testing.h"
#include "base/path.h"
#include "os/host.h"
#include "os/temporary.h"
#include "os/writing.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

// To this program, no file system has locks.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the system's are reserved.
int flock(int file, int operation) {
    (void)file;
    (void)operation;
    errno = ENOLCK;
    return -1;
}

static void make_in_process_that_ends(Arena *arena, Str other_machine) {
    pid_t child = fork();
    if (child == 0) {
        Str owner = path_child(arena, temporary_folder_make(arena).path, S("owner"));
        if (other_machine.len)
            (void)file_write(arena, owner,
                             str_format(arena, "%d\n%.*s", getpid(), STR_ARG(other_machine)));
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
}

UNIT_TEST(sweeps_without_locks_only_what_a_dead_owner_has_left) {
    ScopedArena arena = {0};
    TemporaryFolder parent = temporary_folder_make(&arena);
    Str folder = path_child(&arena, parent.path, S("inner"));
    assert_int_equal(file_write(&arena, path_child(&arena, folder, S("file")), S("")).code, 0);
    assert_int_equal(setenv("TMPDIR", str_to_c(&arena, folder), 1), 0);
    TemporaryFolder own = temporary_folder_make(&arena);
    make_in_process_that_ends(&arena, S(""));
    make_in_process_that_ends(&arena, S("elsewhere"));
    assert_int_equal(host_system.read_folder(&host_system, &arena, folder).entries.count, 4);
    temporary_folders_sweep();
    assert_int_equal(host_system.read_folder(&host_system, &arena, folder).entries.count, 3);
    assert_int_equal(host_system.kind_of(&host_system, own.path), FILE_FOLDER);
    temporary_folder_remove(parent);
}
