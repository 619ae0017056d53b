// What a module's text says about other files. One lexical pass; nothing is parsed.
#pragma once

#include "eval/resolve.h"

typedef enum {
    REFERENCE_IMPORT, // in any of its forms, `require` and re-exports too
    REFERENCE_TYPES,  // an import that compiling removes
    REFERENCE_MOCK,   // a module that is replaced, perhaps by a file in __mocks__
    REFERENCE_NAME,   // text that may well be no module at all, such as './worker.js'
    REFERENCE_PREFIX, // any file whose relative path starts like this
    REFERENCE_GLOB,
    REFERENCE_PLACE, // a module whose path is asked for, as by require.resolve
} ReferenceKind;

typedef struct {
    ReferenceKind kind;
    Str text;
} Reference;

typedef struct {
    Array(Reference) list;
    StrList strings;        // the other short ones, and the paths that calls join from them
    uint32_t computed_line; // of the first import of a path that could be any; 0 for none
    bool reads_files;
    bool opens_files; // it does so itself, and not just with paths
    bool lists_folders;
    bool starts_processes;
    bool starts_workers;
} References;

// The result borrows from `text`. Only the extension of `path` is used.
References references_scan(Arena *out, Str path, Str text);
// Whether files with this extension can refer to others.
bool extension_has_references(Str extension);
bool extension_is_style(Str extension);
