// What the Host does not read: times, links and large files. Times are nanoseconds since 1970.
#pragma once

#include "os/host.h"

typedef struct {
    bool exists;
    uint64_t size;
    int64_t changed_at; // of the last write, or rename to this path; rounded up
    double written_ms;  // its mtime, in milliseconds
    bool is_executable; // for its owner
    FileKind kind;
} FileFacts;

int64_t files_now(void);
FileFacts file_facts(Str path);
// A regular file of up to `limit` bytes.
FileResult file_read_large(Arena *out, Str path, size_t limit);
// The text of a symbolic link, in POSIX's spelling. Empty if it is not one, and always on Windows.
Str file_link_target(Arena *out, Str path);
// The real path of one that a person typed, whose accents may be in another normal form than on
// disk.
Str typed_real_path(const Host *host, Arena *out, Str path);
