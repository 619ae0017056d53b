// Turns what the user named into picks.
#pragma once

#include "os/host.h"
#include "plan/selection.h"

typedef struct {
    Pick pick;
    Error error;
} PickResult;

// A folder, a file, `file:line` or `file:line:column`. A name that exists is taken as it is.
PickResult target_resolve(Arena *out, const Host *host, Str cwd, Str target);
// `root` is the workspace's.
PickResult target_resolve_id(Arena *out, const Host *host, Str root, Str id);
