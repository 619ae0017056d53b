// Turns an error as a reporter sent it into a message, values and locations.
#pragma once

#include "base/json.h"
#include "os/host.h"
#include "run/event.h"

typedef struct {
    Str test_file; // may be empty
    Str cwd;       // of the process, for relative paths
    Str reporters; // frames in this folder are jtr's own, and are left out
    const Host *host;
    bool is_outside_tests; // then a syntax error's place counts for more than the test file's frame
} FailurePlaces;

Failure failure_from_json(Arena *out, const Json *error, FailurePlaces places);
Failure failure_copy(Arena *out, const Failure *failure);
