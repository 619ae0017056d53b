#include "os/posix/process_list.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_KILL_ROUNDS = 50 };

#ifdef __APPLE__

#include <libproc.h>
#include <sys/sysctl.h>

ProcessIds process_list(Arena *out) {
    int known = proc_listallpids(NULL, 0);
    size_t room = (size_t)(known > 0 ? known : 0) + 256;
    pid_t *ids = arena_new_array(out, pid_t, room);
    int count = proc_listallpids(ids, (int)(room * sizeof(pid_t)));
    return (ProcessIds){ids, count > 0 ? (size_t)count : 0, room};
}

// The arguments come before it, but none of them holds a mark.
static Str environment_of(Arena *out, pid_t pid) {
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = 0;
    if (sysctl(name, COUNT_OF(name), NULL, &size, NULL, 0) != 0) return S("");
    char *text = arena_new_array(out, char, size);
    return sysctl(name, COUNT_OF(name), text, &size, NULL, 0) == 0 ? (Str){text, size} : S("");
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>

ProcessIds process_list(Arena *out) {
    ProcessIds ids = {0};
    DIR *processes = opendir("/proc");
    if (!processes) return ids;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0) array_push(out, &ids, pid);
    }
    closedir(processes);
    return ids;
}

static Str environment_of(Arena *out, pid_t pid) {
    int file = open(str_format(out, "/proc/%ld/environ", (long)pid).ptr, O_RDONLY | O_CLOEXEC);
    if (file < 0) return S("");
    StrBuf environment = {.arena = out};
    char chunk[16384];
    for (ssize_t got; (got = read(file, chunk, sizeof(chunk))) > 0;) {
        strbuf_add(&environment, (Str){chunk, (size_t)got});
    }
    close(file);
    return strbuf_str(&environment);
}

#endif

size_t process_list_signal_marked(Str mark, int signal_number) {
    Arena list_arena = {0};
    Arena scratch = {0};
    ProcessIds ids = process_list(&list_arena);
    size_t count = 0;
    for (size_t i = 0; i < ids.count; i++) {
        pid_t pid = ids.items[i];
        bool is_marked = pid > 1 && str_contains(environment_of(&scratch, pid), mark);
        if (is_marked && kill(pid, signal_number) == 0) count++;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    arena_free(&list_arena);
    return count;
}

void process_list_kill_marked(Str mark) {
    int rounds = MOST_KILL_ROUNDS;
    while (rounds > 0 && process_list_signal_marked(mark, SIGKILL) > 0) rounds--;
}
