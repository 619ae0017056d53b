#include "os/posix/process_list.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_KILL_ROUNDS = 50, MOST_FILES = 65536 };

static void list_possible_files(NumberVisitor visit, void *context) {
    long limit = sysconf(_SC_OPEN_MAX);
    for (int file = 0; file < MOST_FILES && (limit < 0 || file < limit); file++)
        visit(context, file);
}

#ifdef __APPLE__

#include <libproc.h>
#include <sys/mman.h>
#include <sys/sysctl.h>

enum { MOST_PROCESSES = 32768, MOST_ARGUMENT_BYTES = 1 << 20 };

void process_list(NumberVisitor visit, void *context) {
    pid_t ids[MOST_PROCESSES];
    int count = proc_listallpids(ids, (int)sizeof(ids));
    for (int i = 0; i < count; i++) visit(context, ids[i]);
}

void process_list_own_files(NumberVisitor visit, void *context) {
    struct proc_fdinfo files[MOST_FILES / 4];
    int size = proc_pidinfo(getpid(), PROC_PIDLISTFDS, 0, files, (int)sizeof(files));
    if (size <= 0 || size == (int)sizeof(files)) list_possible_files(visit, context);
    for (int i = 0; i < size / (int)sizeof(files[0]); i++) visit(context, files[i].proc_fd);
}

// The arguments come before the environment, but none of them holds a mark. The room is the most
// that the system allows, because in too little it leaves a part out and reports no error.
static bool has_mark(pid_t pid, Str mark) {
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = MOST_ARGUMENT_BYTES;
    char *text = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (text == MAP_FAILED) return false;
    bool is_there = sysctl(name, COUNT_OF(name), text, &size, NULL, 0) == 0 &&
                    str_contains((Str){text, size}, mark);
    munmap(text, MOST_ARGUMENT_BYTES);
    return is_there;
}

#else

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

// What getdents64 writes.
typedef struct {
    uint64_t inode;
    int64_t offset;
    uint16_t size;
    uint8_t type;
    char name[];
} FolderRecord;

// Visits the entries whose names are numbers, except the descriptor that reads the folder.
static bool list_numbers(const char *path, bool are_files, NumberVisitor visit, void *context) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return false;
    _Alignas(FolderRecord) char records[4096] = {0};
    for (long size; (size = syscall(SYS_getdents64, folder, records, sizeof(records))) > 0;) {
        for (long at = 0; at < size;) {
            const FolderRecord *record = (const FolderRecord *)(records + at);
            at += record->size;
            int number = (int)strtol(record->name, NULL, 10);
            if (number > 0 && !(are_files && number == folder)) visit(context, number);
        }
    }
    close(folder);
    return true;
}

void process_list(NumberVisitor visit, void *context) {
    (void)list_numbers("/proc", false, visit, context);
}

void process_list_own_files(NumberVisitor visit, void *context) {
    if (!list_numbers("/proc/self/fd", true, visit, context)) list_possible_files(visit, context);
}

static bool has_mark(pid_t pid, Str mark) {
    char text[16384];
    (void)snprintf(text, sizeof(text), "/proc/%ld/environ", (long)pid);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool is_there = false;
    // The pieces overlap, so that one of them holds all of the mark.
    for (off_t at = 0; !is_there; at += (off_t)(sizeof(text) - mark.len)) {
        ssize_t size = pread(file, text, sizeof(text), at);
        if (size <= 0) break;
        is_there = str_contains((Str){text, (size_t)size}, mark);
    }
    close(file);
    return is_there;
}

#endif

typedef struct {
    Str mark;
    bool has_killed;
} Search;

static void kill_if_marked(void *context, int pid) {
    Search *search = context;
    if (pid > 1 && has_mark(pid, search->mark) && kill(pid, SIGKILL) == 0)
        search->has_killed = true;
}

// A process can fork between being listed and being killed.
void process_list_kill_marked(Str mark) {
    Search search = {mark, true};
    for (int round = 0; round < MOST_KILL_ROUNDS && search.has_killed; round++) {
        search.has_killed = false;
        process_list(kill_if_marked, &search);
    }
}
