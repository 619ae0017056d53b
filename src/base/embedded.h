// Reporters and config shims, compiled into the binary by build.zig.
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; // relative to the repository's root
    const char *text; // NUL-terminated
    size_t len;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // sorted by path
extern const size_t embedded_file_count;
