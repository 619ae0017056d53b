// Reporters and config shims, compiled into the binary by build.zig.
#pragma once

#include "base/str.h"

typedef struct {
    const char *path; // relative to the repository's root
    const char *text; // NUL-terminated
    size_t len;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // sorted by path
extern const size_t embedded_file_count;

// A NULL ptr if there is no such file.
Str embedded_text(const char *path);

// Of the sources, the pinned libraries, the target and the mode: it differs between any two builds.
extern const uint64_t build_digest;
