// What the Host does not read: times, and files past its limit. Times are nanoseconds since 1970.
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
