// What a module's text says about other files. It is read from tokens, so it need not parse.
#pragma once

#include "eval/resolve.h"
#include "impact/leftovers.h"

typedef enum {
    REFERENCE_IMPORT, // in any of its forms, `require` and re-exports too
    REFERENCE_TYPES,  // an import that compiling removes
    REFERENCE_MOCK,   // a module that is replaced, perhaps by a file in __mocks__
    REFERENCE_NAME,   // text that may well be no module at all, such as './worker.js'
    REFERENCE_PREFIX, // any file whose relative path starts like this
    REFERENCE_GLOB,
} ReferenceKind;

typedef struct {
    ReferenceKind kind;
    Str text;
} Reference;

typedef struct {
    Array(Reference) list;
    StrList strings; // all other short strings, and the paths that calls join from them
    LeftoverList leftovers;
    uint32_t computed_line; // of the first import whose path is computed; 0 for none
    bool has_hoisted_call;  // a mock, or another call that takes effect wherever it stands
    bool may_have_jsx;
    bool declares_globals; // types that other files see without importing it
    bool resolves_imports; // it is a resolver, a loader or a bundler's plugin
    bool builds_paths;     // from its own path or the current folder
    bool reads_files;
    bool starts_processes;
    bool starts_workers;
} References;

// The result borrows from `text`. Only the extension of `path` is used.
References references_scan(Arena *out, Str path, Str text);
// Without `strings`.
References *references_copy(Arena *out, const References *references);
// Adds copies of the references, leftovers and global types that `all` lacks.
void references_merge(Arena *out, References *all, const References *more);
// How the module can see files that it does not import, as a clause; NULL if it cannot.
const char *references_reach(const References *references);
