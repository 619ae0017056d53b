// Where jtr runs. `main` makes one, and all else gets it from there.
#pragma once

#include "os/host.h"

typedef struct {
    const Host *host;    // its variables are those of `environment`
    Str cwd;             // real and absolute; empty when it has been deleted
    StrList environment; // NAME=value, for the processes that jtr starts
    Str cache_folder;    // empty when there is none
} System;

// A system on the real disk.
const System *system_new(Arena *out, Str cwd, StrList environment);
const System *system_of_process(Arena *out);
