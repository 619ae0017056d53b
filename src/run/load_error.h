// Finds where a module failed to load. A compiler names that place in its text, and the stack of
// its error has only the compiler's own frames.
#pragma once

#include "os/host.h"

typedef struct {
    const Host *host;
    Str cwd;  // for relative paths
    Str text; // without colours
    // The file that could not be compiled, if a reporter knows it. The line may be 0.
    Location source;
} LoadError;

// The place of a syntax error, in a file that exists. The line is 0 if there is none.
Location load_error_syntax_place(Arena *out, LoadError error);
// The import that names a module which could not be found. The line is 0 if there is none.
Location load_error_import_place(Arena *out, LoadError error);
