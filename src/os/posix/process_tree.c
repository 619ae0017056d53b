#include "os/process_tree.h"

#include "os/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// Linux allows 128 KiB for one argument, which is also the size of a line given to `sh -c`.
const size_t process_argument_budget = 60000;
const char process_path_separator = ':';

static bool has_mark(Arena *scratch, long pid, Str mark) {
    int file = open(str_format(scratch, "/proc/%ld/environ", pid).ptr, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    StrBuf environment = {.arena = scratch};
    char chunk[16384];
    for (ssize_t got; (got = read(file, chunk, sizeof(chunk))) > 0;) {
        strbuf_add(&environment, (Str){chunk, (size_t)got});
    }
    close(file);
    return str_contains(strbuf_str(&environment), mark);
}

// Finds nothing on a system without /proc. Returns how many it signalled.
static size_t signal_marked(uv_pid_t leader, Str mark, int signal_number) {
    DIR *processes = opendir("/proc");
    if (!processes) return 0;
    Arena scratch = {0};
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        if (pid <= 1 || getpgid((pid_t)pid) == leader) continue;
        if (has_mark(&scratch, pid, mark) && kill((pid_t)pid, signal_number) == 0) count++;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    closedir(processes);
    return count;
}

void process_tree_end(uv_pid_t leader, Str mark, bool by_force) {
    int signal_number = by_force ? SIGKILL : SIGTERM;
    (void)kill(-leader, signal_number);
    // A process can fork between being listed and being killed.
    int rounds = by_force ? 5 : 1;
    while (rounds > 0 && signal_marked(leader, mark, signal_number) > 0) rounds--;
}

Str process_signal_name(Arena *out, int signal_number) {
    static const struct {
        int number;
        const char *name;
    } names[] = {{SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGILL, "SIGILL"},
                 {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                 {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].number == signal_number) return str_from(names[i].name);
    }
    return str_format(out, "signal %d", signal_number);
}
