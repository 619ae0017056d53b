// Turns what the user named into picks.
#pragma once

#include "cli/options.h"
#include "front/search.h"

typedef struct {
    Pick pick;
    Error error;
} PickResult;

// A folder, a file, `file:line` or `file:line:column`. A name that exists is taken as it is.
PickResult target_resolve(Arena *out, const Host *host, Str cwd, Str target);
// `root` is the workspace's.
PickResult target_resolve_id(Arena *out, const Host *host, Str root, Str id);

// A search from the current folder, with the targets and ids as its picks.
Search search_open(Cli *cli, const Options *options);
