// File access behind one interface, so that tests and unsaved buffers can stand in for the disk.
// Every function may be called from any thread.
#pragma once

#include "base/error.h"

enum { HOST_FILE_LIMIT = 16 << 20 };

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_OTHER } FileKind;

typedef struct {
    Str text; // followed by a NUL
    Error error;
} FileResult;

typedef struct {
    Str name;
    FileKind kind; // FILE_OTHER for a link; kind_of tells what it leads to
    bool is_link;
} FolderEntry;

typedef struct {
    Array(FolderEntry) entries; // sorted by name
    Error error;
} FolderResult;

typedef struct Host Host;
struct Host {
    // Only regular files of up to HOST_FILE_LIMIT bytes; a FIFO is an error and never blocks.
    FileResult (*read_file)(const Host *host, Arena *out, Str path);
    FolderResult (*read_folder)(const Host *host, Arena *out, Str path);
    // Follows links.
    FileKind (*kind_of)(const Host *host, Str path);
    // Empty when the path does not exist.
    Str (*real_path)(const Host *host, Arena *out, Str path);
    // A variable of jtr's own environment; `ptr` is NULL when it is not set.
    Str (*variable)(const Host *host, Arena *out, Str name);
};

// The real disk, without variables. Above this layer, take the host from a System.
extern const Host host_system;

// Equal for equal listings.
uint64_t folder_digest(FolderResult folder);

// For hosts: the error that says why `path` could not be read.
Error host_read_error(Arena *out, ErrorCode code, Str path, const char *reason);
