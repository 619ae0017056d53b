// What the Host does not offer: times, files past its limit, and removal. Times are nanoseconds
// since 1970.
#pragma once

#include "os/host.h"

typedef struct {
    bool exists;
    uint64_t size;
    int64_t changed_at; // by a write, or by a rename to this path; never earlier than that was
} FileFacts;

int64_t files_now(void);
FileFacts file_facts(Str path);
// A regular file of up to `limit` bytes.
FileResult file_read_large(Arena *out, Str path, size_t limit);
// Gives the file's content a second name, which outlasts the first.
bool file_keep_as(Str path, Str new_path);
// A file, or a folder with all that is in it. Links are removed, not followed.
void file_remove(Str path);
